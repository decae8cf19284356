/* The trained concepts, or models, that mail is judged by. A model depends only on its examples and
 * the pool, and is stored with a hash of those. After any change to either, one call of
 * wf_models_catch_up() retrains exactly the models that need it. */
#pragma once

#include "learner/image/records.h"

/* Returns the input for training: the `examples`, followed by up to `sample` other pictures of the
 * pool that are not in `avoided`. Both arrays hold WfTag. */
WfConcept *wf_models_gather(WfTxn *txn, WfScorer scorer, const GArray *examples,
                            const GArray *avoided, guint sample);

/* Runs whyfolder-trainer for each concept whose model is out of date. A model is stored only if the
 * concept can be trusted with mail. If training fails, the old model is removed, and `concept
 * status` says that the concept is untrained. So a caller whose change is not mainly about pictures
 * may pass NULL for `error` and carry on. */
gboolean wf_models_catch_up(WfTxn *txn, GError **error);

WfReadiness wf_models_readiness(WfTxn *txn, const WfTeaching *teaching);

/* NULL unless the concept is ready. */
WfConcept *wf_models_get(WfTxn *txn, const char *name);

/* Moves all the records of a concept to another name or, with NULL for that, deletes them. */
void wf_models_rename(WfTxn *txn, const char *name, const char *new_name);

/* Removes the pictures that came from these messages (WfId), from the history too. */
void wf_pictures_forget(WfTxn *txn, const GArray *messages);
