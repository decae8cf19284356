/* Each picture's nearest neighbours, found without comparing all pairs of a large pool. */
#pragma once

#include "learner/concept/concept.h"

#define WF_NEIGHBOURS 10

/* Pools up to this size get exact neighbours. In larger ones a few are only nearly the nearest. */
#define WF_NEIGHBOURS_EXACT_MAX 1500

typedef struct {
    guint count;                     /* below WF_NEIGHBOURS only in a pool too small for that */
    guint32 pictures[WF_NEIGHBOURS]; /* nearest first */
} WfNeighbours;

/* One WfNeighbours a picture, freed with g_free(). The same input gives the same result. */
WfNeighbours *wf_neighbours_find(const WfMetric *metric, const WfDescriptor *pictures, guint count);
