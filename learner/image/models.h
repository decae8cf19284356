/* The trained concepts that mail is judged by. Each depends only on its examples and the pool, and
 * is kept beside a hash of those, so that any change to either is followed by one call. */
#pragma once

#include "learner/image/records.h"

/* Ready for training: the WfTag `examples`, and then up to `sample` pictures of the pool that are
 * neither among them nor among the WfTag `avoided`. */
WfConcept *wf_models_gather(WfTxn *txn, WfScorer scorer, const GArray *examples,
                            const GArray *avoided, guint sample);

/* Trains each concept whose model is out of date, by whyfolder-trainer. Only one that can be
 * trusted with mail has a model. If training fails, no outdated model is left and `concept status`
 * says so: a change that is about more than pictures can pass no `error`, and go on. */
gboolean wf_models_catch_up(WfTxn *txn, GError **error);

WfReadiness wf_models_readiness(WfTxn *txn, const WfTeaching *teaching);

/* NULL unless the concept is ready. */
WfConcept *wf_models_get(WfTxn *txn, const char *name);

/* Moves all the records of a concept to another name or, with NULL for that, deletes them. */
void wf_models_rename(WfTxn *txn, const char *name, const char *new_name);

/* Removes the pictures that came from these messages (WfId), from the history too. */
void wf_pictures_forget(WfTxn *txn, const GArray *messages);
