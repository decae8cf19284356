#include "learner/concept/view.h"

#include "learner/concept/graph.h"
#include "learner/concept/select.h"
#include "learner/error.h"

#include <math.h>
#include <stdlib.h>

#define SHOWN (WF_VIEW_ROWS * WF_VIEW_COLUMNS)
#define SAMPLE_MAX 200
#define SEED 1

/* The first NEAR_MISS_ROWS rows of the no side show near misses. The candidates for them are the
 * best-scoring sixteenth of that side, up to NEAR_MISSES_MAX. For this choice, a picture's score is
 * multiplied by GRAPH_FACTOR if the graph puts it nearer to a yes example than to a no example. */
#define NEAR_MISS_ROWS 2
#define NEAR_MISSES_ONE_IN 16
#define NEAR_MISSES_MAX 60
#define GRAPH_FACTOR 4

/* Some rows of one side, while they are put together. */
typedef struct {
    const WfViewed *viewed;
    const WfGraph *graph;
    const double *scores; /* for each picture of the pool */
    WfSide side;
    gboolean best_first; /* the highest score comes first, and not the lowest */
    guint first_row, rows;
    GArray *members; /* guint: the pictures that may be shown */
    gboolean *shown; /* for each picture of the pool */
    GArray *view;    /* WfShown */
} Region;

typedef struct {
    guint picture;
    double key;
} Keyed;

gboolean wf_view_method_from_name(const char *name, WfViewMethod *method, GError **error)
{
    static const char *const names[WF_VIEW_METHODS] = {"global", "projected", "certain"};
    for (*method = 0; *method < WF_VIEW_METHODS; (*method)++)
        if (g_str_equal(name, names[*method]))
            return TRUE;
    return wf_fail(error, WF_ERROR_USAGE,
                   "there is no overview \"%s\": choose global, projected or certain", name);
}

/* Returns each picture's geodesic distance from the nearest example of this side, or NULL when the
 * side has no example. */
static double *distances_from(const WfViewed *viewed, const WfGraph *graph, WfSide side)
{
    g_autofree guint *examples = g_new(guint, viewed->count);
    guint count = 0;
    for (guint i = 0; i < viewed->count; i++)
        if (viewed->taught[i] == side)
            examples[count++] = i;
    return count ? wf_graph_distances(graph, examples, count) : NULL;
}

/* The paper's split: each picture goes to the side of the geodesically nearer example. On an island
 * without examples the graph cannot tell, and the side is WF_SIDE_UNKNOWN. */
static WfSide *split_by_graph(const WfViewed *viewed, const WfGraph *graph)
{
    g_autofree double *to_yes = distances_from(viewed, graph, WF_SIDE_YES);
    g_autofree double *to_no = distances_from(viewed, graph, WF_SIDE_NO);
    WfSide *sides = g_memdup2(viewed->taught, viewed->count * sizeof *sides);
    for (guint i = 0; to_yes && to_no && i < viewed->count; i++)
        if (sides[i] == WF_SIDE_UNKNOWN && to_yes[i] != to_no[i])
            sides[i] = to_yes[i] < to_no[i] ? WF_SIDE_YES : WF_SIDE_NO;
    return sides;
}

WfSide *wf_view_regions(const WfViewed *viewed)
{
    g_autoptr(WfGraph) graph =
        wf_graph_new(&viewed->concept->metric, viewed->pictures, viewed->count);
    return split_by_graph(viewed, graph);
}

/* Returns the pictures that may be shown on one side. The user has seen the examples already, so
 * they are included only if the side would otherwise not be full. */
static GArray *find_members(const WfViewed *viewed, const double *scores, WfSide side)
{
    GArray *members = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < viewed->count; i++)
        if ((scores[i] > viewed->strictness) == (side == WF_SIDE_YES))
            g_array_append_val(viewed->taught[i] == WF_SIDE_UNKNOWN ? members : examples, i);
    if (members->len < SHOWN)
        g_array_append_vals(members, examples->data, MIN(examples->len, SHOWN - members->len));
    return members;
}

/* Shuffles a random sample to the front of the members, and returns its size. */
static guint sample(GArray *members)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    guint *pictures = &g_array_index(members, guint, 0), count = MIN(members->len, SAMPLE_MAX);
    for (guint i = 0; i < count; i++) {
        guint other = g_rand_int_range(random, i, members->len), picture = pictures[other];
        pictures[other] = pictures[i];
        pictures[i] = picture;
    }
    return count;
}

static int compare_keyed(const void *left, const void *right)
{
    const Keyed *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->picture < b->picture ? -1 : 1;
}

static guint cells_of(const Region *region)
{
    return region->rows * WF_VIEW_COLUMNS;
}

static void show(Region *region, guint picture, guint cell, gboolean neighbour)
{
    WfShown shown = {picture,
                     region->side,
                     region->first_row + cell / WF_VIEW_COLUMNS,
                     cell % WF_VIEW_COLUMNS,
                     neighbour,
                     region->scores[picture]};
    g_array_append_val(region->view, shown);
    region->shown[picture] = TRUE;
}

/* Neighbours come from the whole side, not only from its sample. */
static void show_neighbour(Region *region, guint of, guint cell)
{
    const WfViewed *viewed = region->viewed;
    Keyed nearest = {0, INFINITY};
    for (guint i = 0; i < region->members->len; i++) {
        guint other = g_array_index(region->members, guint, i);
        if (region->shown[other])
            continue;
        double distance = wf_metric_distance(&viewed->concept->metric, &viewed->pictures[of],
                                             &viewed->pictures[other]);
        if (distance < nearest.key)
            nearest = (Keyed){other, distance};
    }
    if (isfinite(nearest.key))
        show(region, nearest.picture, cell, TRUE);
}

/* Shows the surest of `pictures`, the surest first, `stride` cells apart. */
static void show_surest(Region *region, const guint *pictures, guint count, guint stride)
{
    g_autofree Keyed *keyed = g_new(Keyed, count);
    for (guint i = 0; i < count; i++) {
        double score = region->scores[pictures[i]];
        keyed[i] = (Keyed){pictures[i], region->best_first ? -score : score};
    }
    qsort(keyed, count, sizeof *keyed, compare_keyed);
    for (guint i = 0; i < MIN(count, cells_of(region) / stride); i++)
        show(region, keyed[i].picture, i * stride, FALSE);
}

static void show_global(Region *region, const WfMatrix *geodesics, gboolean neighbours)
{
    g_autofree WfMatrix *kernel = wf_select_kernel(geodesics, TRUE);
    gboolean taken[SAMPLE_MAX] = {0};
    guint picks[SHOWN], stride = neighbours ? WF_VIEW_COLUMNS : 1;
    guint count = wf_select_greedy(kernel, NULL, taken, cells_of(region) / stride, picks);
    for (guint i = 0; i < count; i++)
        picks[i] = g_array_index(region->members, guint, picks[i]);
    show_surest(region, picks, count, stride);
    for (guint column = 1; column < stride; column++)
        for (guint row = 0; row < count; row++)
            show_neighbour(region, g_array_index(region->view, WfShown, row).picture,
                           row * WF_VIEW_COLUMNS + column);
}

/* The kernel along one axis, or along all the others. */
static WfMatrix *axis_kernel(const double *places, guint size, guint axes, guint axis,
                             gboolean others)
{
    g_autofree WfMatrix *distances = wf_matrix_new(size);
    for (guint d = 0; d < axes; d++)
        for (guint i = 0; i < size && (d != axis) == others; i++)
            for (guint j = 0; j < size; j++)
                WF_CELL(distances, i, j) += pow(places[d * size + i] - places[d * size + j], 2);
    for (guint i = 0; i < size * size; i++)
        distances->cells[i] = sqrt(distances->cells[i]);
    return wf_select_kernel(distances, FALSE);
}

static void show_projected(Region *region, const WfMatrix *geodesics, gboolean neighbours)
{
    guint size = geodesics->size, axes = neighbours ? region->rows / 2 : region->rows;
    g_autofree double *places = wf_select_isomap(geodesics, axes);
    gboolean taken[SAMPLE_MAX] = {0};
    for (guint axis = 0; axis < axes; axis++) {
        g_autofree WfMatrix *along = axis_kernel(places, size, axes, axis, FALSE);
        g_autofree WfMatrix *still = axis_kernel(places, size, axes, axis, TRUE);
        guint picks[WF_VIEW_COLUMNS];
        guint count = wf_select_greedy(along, still, taken, WF_VIEW_COLUMNS, picks);
        Keyed spectrum[WF_VIEW_COLUMNS];
        for (guint i = 0; i < count; i++)
            spectrum[i] = (Keyed){g_array_index(region->members, guint, picks[i]),
                                  places[axis * size + picks[i]]};
        qsort(spectrum, count, sizeof *spectrum, compare_keyed);
        for (guint i = 0; i < count; i++)
            show(region, spectrum[i].picture, axis * (cells_of(region) / axes) + i, FALSE);
    }
    for (guint i = 0, count = region->view->len; neighbours && i < count; i++) {
        WfShown above = g_array_index(region->view, WfShown, i);
        show_neighbour(region, above.picture,
                       (above.row - region->first_row + 1) * WF_VIEW_COLUMNS + above.column);
    }
}

static void show_region(Region *region, WfViewMethod method, gboolean neighbours)
{
    const guint *members = &g_array_index(region->members, guint, 0);
    if (method == WF_VIEW_CERTAIN) {
        show_surest(region, members, region->members->len, 1);
        return;
    }
    g_autofree WfMatrix *geodesics =
        wf_graph_geodesics(region->graph, members, sample(region->members));
    if (method == WF_VIEW_GLOBAL)
        show_global(region, geodesics, neighbours);
    else
        show_projected(region, geodesics, neighbours);
}

static int compare_cells(const void *left, const void *right)
{
    const WfShown *a = left, *b = right;
    return a->row != b->row ? (int)a->row - (int)b->row : (int)a->column - (int)b->column;
}

/* Shows the region's rows, and appends them to `all` in reading order. */
static void add_region(GArray *all, Region region, WfViewMethod method, gboolean neighbours)
{
    if (region.members->len == 0)
        return;
    g_autoptr(GArray) view = region.view = g_array_new(FALSE, FALSE, sizeof(WfShown));
    show_region(&region, method, neighbours);
    g_array_sort(view, compare_cells);
    g_array_append_vals(all, view->data, view->len);
}

/* Moves the near misses out of the no side's members, into a new array. */
static GArray *take_near_misses(const Region *region)
{
    GArray *members = region->members;
    g_autofree WfSide *by_graph = split_by_graph(region->viewed, region->graph);
    g_autofree Keyed *keyed = g_new(Keyed, members->len);
    for (guint i = 0; i < members->len; i++) {
        guint picture = g_array_index(members, guint, i);
        double factor = by_graph[picture] == WF_SIDE_YES ? GRAPH_FACTOR : 1;
        keyed[i] = (Keyed){picture, -factor * region->scores[picture]};
    }
    qsort(keyed, members->len, sizeof *keyed, compare_keyed);
    guint count =
        CLAMP(members->len / NEAR_MISSES_ONE_IN, NEAR_MISS_ROWS * WF_VIEW_COLUMNS, NEAR_MISSES_MAX);
    GArray *near_misses = g_array_new(FALSE, FALSE, sizeof(guint));
    guint all = members->len;
    g_array_set_size(members, 0);
    for (guint i = 0; i < all; i++)
        g_array_append_val(i < count ? near_misses : members, keyed[i].picture);
    return near_misses;
}

static gboolean has_yes_example(const WfViewed *viewed)
{
    for (guint i = 0; i < viewed->count; i++)
        if (viewed->taught[i] == WF_SIDE_YES)
            return TRUE;
    return FALSE;
}

GArray *wf_view(const WfViewed *viewed, WfViewMethod method, gboolean neighbours)
{
    if (viewed->count == 0)
        return g_array_new(FALSE, FALSE, sizeof(WfShown));
    g_autoptr(WfGraph) graph =
        wf_graph_new(&viewed->concept->metric, viewed->pictures, viewed->count);
    g_autofree double *scores = g_new(double, viewed->count);
    for (guint i = 0; i < viewed->count; i++)
        scores[i] = wf_concept_score(viewed->concept, &viewed->pictures[i]);
    g_autofree gboolean *shown = g_new0(gboolean, viewed->count);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(WfShown));
    for (WfSide side = WF_SIDE_YES; side <= WF_SIDE_NO; side++) {
        g_autoptr(GArray) members = find_members(viewed, scores, side);
        Region region = {.viewed = viewed,
                         .graph = graph,
                         .scores = scores,
                         .side = side,
                         .best_first = side == WF_SIDE_YES,
                         .rows = WF_VIEW_ROWS,
                         .members = members,
                         .shown = shown};
        /* A sample of a large no side would hardly ever hold one of the few that were missed. */
        if (side == WF_SIDE_NO && method != WF_VIEW_CERTAIN && members->len > SHOWN &&
            has_yes_example(viewed)) {
            Region near = region;
            g_autoptr(GArray) near_misses = take_near_misses(&region);
            near.members = near_misses;
            near.best_first = TRUE;
            near.rows = region.first_row = NEAR_MISS_ROWS;
            region.rows -= NEAR_MISS_ROWS;
            add_region(all, near, method, neighbours);
        }
        add_region(all, region, method, neighbours);
    }
    return all;
}
