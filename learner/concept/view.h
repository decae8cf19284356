/* The five views of Amershi et al. (2009): a few pictures from each side of a concept, from which
 * a person picks the next examples. */
#pragma once

#include "learner/concept/concept.h"

/* Every view shows each side on a grid of this size. */
#define WF_VIEW_ROWS 6
#define WF_VIEW_COLUMNS 7

typedef struct {
    const WfConcept *concept;
    double strictness; /* the score above which a picture matches; INFINITY if none does */
    const WfDescriptor *pictures;
    const WfSide *taught; /* for each picture */
    guint count;
} WfViewed;

typedef struct {
    guint picture;
    WfSide side;
    guint row, column;
    gboolean neighbour; /* it is shown only for being like the first of its row, or the one above */
    double score;
} WfShown;

/* An array of WfShown in reading order, the yes side first, with no picture twice. The yes side is
 * the pictures that match, and a large no side starts with near misses. A small side
 * leaves its grid part empty. WF_VIEW_CERTAIN has no neighbours. The same input gives the same
 * view. */
GArray *wf_view(const WfViewed *viewed, WfViewMethod method, gboolean neighbours);

/* The side of every picture by the paper's geodesic split, which finds the near misses. */
WfSide *wf_view_regions(const WfViewed *viewed);
