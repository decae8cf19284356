/* The graph that joins each picture to its nearest neighbours, and geodesic distance: the length
 * of the shortest path through it. */
#pragma once

#include "learner/concept/concept.h"
#include "learner/concept/matrix.h"

typedef struct WfGraph WfGraph;

/* `metric` and `pictures` must outlive the graph. */
WfGraph *wf_graph_new(const WfMetric *metric, const WfDescriptor *pictures, guint count);
void wf_graph_free(WfGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfGraph, wf_graph_free)

/* Each picture's geodesic distance from the nearest of `sources`; INFINITY where no path leads. */
double *wf_graph_distances(const WfGraph *graph, const guint *sources, guint count);

/* The geodesic distances among `members`, all finite: where the graph falls apart, the way across
 * is the longest path plus the straight line. */
WfMatrix *wf_graph_geodesics(const WfGraph *graph, const guint *members, guint count);
