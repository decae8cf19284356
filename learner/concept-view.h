/* Pictures of the pool, chosen to show a person what a concept has learned. */
#pragma once

#include "learner/concept-types.h"
#include "learner/pool.h"

typedef struct {
    WfPoolPicture *picture;
    double score;
    gboolean matches; /* it would, in mail */
    WfSide taught;    /* WF_SIDE_UNKNOWN unless it is an example */

    /* Its place in an overview, by side, row and column. */
    WfSide side;
    guint row, column;
    gboolean neighbour; /* it is shown only for being like another that was chosen */
} WfViewPicture;

typedef struct {
    char *name;       /* the concept's, as it is stored */
    guint yes, no;    /* its examples */
    GArray *pictures; /* WfViewPicture */
} WfConceptView;

void wf_concept_view_free(WfConceptView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfConceptView, wf_concept_view_free)

/* A few pictures of each side. With no yes example yet, or no such concept, all is on the no side:
 * that is an overview of the pool, to find the first examples in. */
WfConceptView *wf_concept_overview(WfMailbox *mailbox, const char *name, WfViewMethod method,
                                   gboolean neighbours, GError **error);

/* The whole pool, the best first. It takes a yes example. */
WfConceptView *wf_concept_rank(WfMailbox *mailbox, const char *name, GError **error);
