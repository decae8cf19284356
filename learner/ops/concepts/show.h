/* Pictures of the pool, chosen to show a person what a concept has learned. */
#pragma once

#include "learner/concept/view.h"
#include "learner/ops/concepts/pool.h"

typedef struct {
    WfPoolPicture *picture;
    double score;
    gboolean matches; /* it would, in mail */
    WfSide taught;    /* WF_SIDE_UNKNOWN unless it is an example */

    /* Its place in an overview, as in WfShown. */
    WfSide side;
    guint row, column;
    gboolean neighbour;
} WfExhibit;

typedef struct {
    char *name;       /* the concept's, as it is stored */
    guint yes, no;    /* its examples */
    GArray *exhibits; /* WfExhibit */
} WfShow;

void wf_show_free(WfShow *show);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfShow, wf_show_free)

/* One of the views of view.h. With no yes example yet, or no such concept, all is on the no side:
 * that is an overview of the pool, to find the first examples in. */
WfShow *wf_concept_overview(WfMailbox *mailbox, const char *name, WfViewMethod method,
                            gboolean neighbours, GError **error);

/* The whole pool, the best first. It takes a yes example. */
WfShow *wf_concept_rank(WfMailbox *mailbox, const char *name, GError **error);
