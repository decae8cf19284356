/* Why a picture is or is not taken for a concept. */
#pragma once

#include "learner/concept-types.h"
#include "learner/pool.h"

/* So many of each side's examples explain a picture. */
#define WF_EXPLAIN_EXAMPLES 3

typedef struct {
    char *name;
    double score;
    gboolean matches; /* it would, in mail */
    WfReadiness readiness;
    guint strictness;
    double rests_on[WF_QUALITIES]; /* how far the concept rests on each: 1 in all */
    GArray *nearest;               /* WfLikeness: the yes side first, each the most alike first */
} WfPictureReason;

typedef struct {
    WfPoolPicture *example;
    WfSide side;
    double likeness; /* from 0 to 1 */
} WfLikeness;

/* A new array of WfPictureReason, the best score first: for the concept `name`, or with NULL for
 * each that has a yes example. `picture` is as in WfConceptChange, but is not added to the pool. */
GPtrArray *wf_concept_explain(WfMailbox *mailbox, const char *name, const char *picture,
                              GError **error);
