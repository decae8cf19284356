/* The trained concepts that mail is judged by. Each depends only on its examples and the pool, and
 * is kept beside a hash of those, so that any change to either is followed by one call. */
#pragma once

#include "learner/image/records.h"

/* Ready for training: the WfTag `examples`, and then pictures of the pool that are neither among
 * them nor among the WfTag `avoided`. */
WfConcept *wf_models_gather(WfTxn *txn, WfScorer scorer, const GArray *examples,
                            const GArray *avoided);

/* Trains each concept whose model is out of date, by whyfolder-trainer. Only one with examples of
 * both sides has a model. If training fails, no outdated model is left and `concept status` says
 * so: a change that is about more than pictures can pass no `error`, and go on. */
gboolean wf_models_catch_up(WfTxn *txn, GError **error);

/* NULL when the concept has none. */
WfConcept *wf_models_get(WfTxn *txn, const char *name);

/* Removes the pictures that came from these messages (WfId), from the history too. */
void wf_pictures_forget(WfTxn *txn, const GArray *messages);
