#include "learner/concept/graph.h"

#include "learner/concept/neighbours.h"
#include "learner/parallel.h"

#include <math.h>

/* An edge, or a picture waiting in Dijkstra's queue. */
typedef struct {
    guint32 picture;
    float length;
} Step;

struct WfGraph {
    const WfMetric *metric;
    const WfDescriptor *pictures;
    guint count;
    GArray **edges; /* Step, from each picture */
};

static void join(WfGraph *graph, guint from, guint to, float length)
{
    GArray *edges = graph->edges[from];
    for (guint i = 0; i < MIN(edges->len, WF_NEIGHBOURS); i++)
        if (g_array_index(edges, Step, i).picture == to)
            return;
    Step edge = {to, length};
    g_array_append_val(edges, edge);
}

WfGraph *wf_graph_new(const WfMetric *metric, const WfDescriptor *pictures, guint count)
{
    WfGraph *graph = g_new(WfGraph, 1);
    *graph = (WfGraph){metric, pictures, count, g_new(GArray *, count)};
    g_autofree WfNeighbours *neighbours = wf_neighbours_find(metric, pictures, count);
    for (guint i = 0; i < count; i++) {
        graph->edges[i] = g_array_sized_new(FALSE, FALSE, sizeof(Step), WF_NEIGHBOURS);
        for (guint n = 0; n < neighbours[i].count; n++) {
            guint near = neighbours[i].pictures[n];
            join(graph, i, near, wf_metric_distance(metric, &pictures[i], &pictures[near]));
        }
    }
    /* Paths run both ways. A picture's own neighbours are its first edges. */
    for (guint i = 0; i < count; i++) {
        for (guint n = 0; n < neighbours[i].count; n++) {
            Step edge = g_array_index(graph->edges[i], Step, n);
            join(graph, edge.picture, i, edge.length);
        }
    }
    return graph;
}

void wf_graph_free(WfGraph *graph)
{
    for (guint i = 0; i < graph->count; i++)
        g_array_unref(graph->edges[i]);
    g_free(graph->edges);
    g_free(graph);
}

/* A binary heap with the shortest step on top. GLib has none. */
typedef struct {
    Step *steps;
    gsize count;
} Heap;

static void push(Heap *heap, Step step)
{
    gsize i = heap->count++;
    for (; i > 0 && heap->steps[(i - 1) / 2].length > step.length; i = (i - 1) / 2)
        heap->steps[i] = heap->steps[(i - 1) / 2];
    heap->steps[i] = step;
}

static Step pop(Heap *heap)
{
    Step *steps = heap->steps;
    Step top = steps[0], last = steps[--heap->count];
    gsize i = 0;
    for (gsize child = 1; child < heap->count; i = child, child = 2 * i + 1) {
        child += steps[child + 1].length < steps[child].length;
        if (steps[child].length >= last.length)
            break;
        steps[i] = steps[child];
    }
    steps[i] = last;
    return top;
}

double *wf_graph_distances(const WfGraph *graph, const guint *sources, guint count)
{
    double *distances = g_new(double, graph->count + 1);
    /* Each edge is taken once at most. */
    g_autofree Step *steps = g_new0(Step, (gsize)2 * WF_NEIGHBOURS * graph->count + count + 1);
    Heap heap = {steps, 0};
    for (guint i = 0; i < graph->count; i++)
        distances[i] = INFINITY;
    for (guint i = 0; i < count; i++) {
        distances[sources[i]] = 0;
        push(&heap, (Step){sources[i], 0});
    }
    while (heap.count > 0) {
        Step here = pop(&heap);
        if (here.length > distances[here.picture])
            continue;
        const GArray *edges = graph->edges[here.picture];
        for (guint i = 0; i < edges->len; i++) {
            Step next = g_array_index(edges, Step, i);
            next.length += here.length;
            if (next.length < distances[next.picture]) {
                distances[next.picture] = next.length;
                push(&heap, next);
            }
        }
    }
    return distances;
}

typedef struct {
    const WfGraph *graph;
    const guint *members;
    WfMatrix *geodesics;
} Scan;

static void scan_row(guint row, G_GNUC_UNUSED guint worker, void *data)
{
    const Scan *scan = data;
    g_autofree double *distances = wf_graph_distances(scan->graph, &scan->members[row], 1);
    for (guint column = 0; column < row; column++)
        WF_CELL(scan->geodesics, row, column) = distances[scan->members[column]];
}

WfMatrix *wf_graph_geodesics(const WfGraph *graph, const guint *members, guint count)
{
    WfMatrix *geodesics = wf_matrix_new(count);
    wf_parallel_for(count, scan_row, &(Scan){graph, members, geodesics});
    double longest = 0;
    for (gsize i = 0; i < (gsize)count * count; i++)
        if (isfinite(geodesics->cells[i]))
            longest = MAX(longest, geodesics->cells[i]);
    for (guint i = 1; i < count; i++) {
        for (guint j = 0; j < i; j++) {
            if (isinf(WF_CELL(geodesics, i, j)))
                WF_CELL(geodesics, i, j) =
                    longest + wf_metric_distance(graph->metric, &graph->pictures[members[i]],
                                                 &graph->pictures[members[j]]);
            WF_CELL(geodesics, j, i) = WF_CELL(geodesics, i, j);
        }
    }
    return geodesics;
}
