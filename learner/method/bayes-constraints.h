/* What keywords do under the method bayes. They are solved for when the store changes and kept as
 * corrections to the weights that the counts give, so that judging a message solves nothing. */
#pragma once

#include "learner/method/model.h"

/* One keyword for one folder. */
typedef struct {
    guint64 key; /* a feature's; any other stands for a word that no example has */
    guint32 folder;
    double delta;
    gboolean rivalled; /* it must also beat the folder's other words, by `theta`: type 3 */
    double theta;
    double firmness; /* raises both bounds by this part of the way to 1 */
} WfWish;

/* Replaces the stored solution with one for these WfWish, whose folder ids are below `limit`.
 * Where they conflict, type 2 comes before type 3, and an earlier wish before a later. */
void wf_bayes_constrain(WfModel *model, const GArray *wishes, guint32 limit);

typedef enum {
    WF_UNMET_NONE,
    WF_UNMET_TYPE_3,
    WF_UNMET_TYPE_2, /* and perhaps type 3 as well */
} WfUnmet;

/* This struct is stored as it is, so it must have no padding. */
typedef struct {
    guint32 folder;
    guint32 unmet; /* WfUnmet */
    double change; /* to the key's weight for the folder */
} WfCorrection;

/* A new array of the key's WfCorrection, by rising id, which may pass the mailbox's limit. */
GArray *wf_bayes_corrections(WfTxn *txn, guint64 key);
