/* Pictures of the pool, chosen to show a person what a concept has learned. */
#pragma once

#include "learner/concept-types.h"
#include "learner/pool.h"

typedef struct {
    WfPoolPicture *picture;
    double score;
    double likeness;  /* to the picture that a ranking is by, from 0 to 1 */
    gboolean matches; /* it would, in mail */
    WfSide taught;    /* WF_SIDE_UNKNOWN unless it is an example */

    /* Its place in an overview, by side, row and column. */
    WfSide side;
    guint row, column;
    gboolean neighbour; /* it is shown only for being like another that was chosen */
} WfViewPicture;

typedef struct {
    char *name;       /* the concept's, as it is stored */
    gboolean exists;  /* it has been taught, even if its examples are all gone */
    guint yes, no;    /* its examples */
    GArray *pictures; /* WfViewPicture */
} WfConceptView;

void wf_concept_view_free(WfConceptView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfConceptView, wf_concept_view_free)

/* A few pictures of each side; the yes side is those that would match in mail. For a concept that
 * is not ready, or does not exist yet, all is on the no side. */
WfConceptView *wf_concept_overview(WfMailbox *mailbox, const char *name, WfViewMethod method,
                                   gboolean neighbours, GError **error);

/* The whole pool, the best score first or, unless `like` is NULL, the most like that picture first.
 * It is named as in WfConceptChange. The concept need not exist yet. */
WfConceptView *wf_concept_rank(WfMailbox *mailbox, const char *name, const char *like,
                               GError **error);
