#include "learner/concept/graph.h"
#include "learner/concept/neighbours.h"
#include "learner/concept/select.h"
#include "learner/concept/train.h"
#include "learner/concept/view.h"

#include <math.h>

#define SHOWN (WF_VIEW_ROWS * WF_VIEW_COLUMNS)

/* A pool of points in space: a descriptor's first three bins are their coordinates. */
typedef struct {
    WfViewed viewed;
    WfDescriptor *pictures;
    WfSide *taught;
    WfConcept *model;
} Pool;

static Pool pool_new(guint count)
{
    Pool pool = {.pictures = g_new0(WfDescriptor, count), .taught = g_new(WfSide, count)};
    for (guint i = 0; i < count; i++)
        pool.taught[i] = WF_SIDE_UNKNOWN;
    pool.viewed = (WfViewed){NULL, 0.5, pool.pictures, pool.taught, count};
    return pool;
}

static void pool_clear(Pool *pool)
{
    g_free(pool->pictures);
    g_free(pool->taught);
    g_free(pool->model);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pool, pool_clear)

static void place(Pool *pool, guint i, double x, double y, double z)
{
    pool->pictures[i] = (WfDescriptor){{lround(x), lround(y), lround(z)}};
}

static void train(Pool *pool)
{
    g_autofree WfReference *examples = g_new0(WfReference, pool->viewed.count + 1);
    guint count = 0;
    for (guint i = 0; i < pool->viewed.count; i++)
        if (pool->taught[i] != WF_SIDE_UNKNOWN)
            examples[count++] = (WfReference){pool->pictures[i], .side = pool->taught[i]};
    pool->viewed.concept = pool->model = wf_concept_train(examples, count, WF_SCORER_NEAREST, NULL);
}

/* Two interlocking half circles, the even points on one and the odd on the other. */
static Pool moons(void)
{
    Pool pool = pool_new(400);
    for (guint i = 0; i < 400; i += 2) {
        double angle = G_PI * i / 398, radius = 78 + i / 2 % 5;
        place(&pool, i, 85 + radius * cos(angle), 100 + radius * sin(angle), 0);
        place(&pool, i + 1, 165 - radius * cos(angle), 140 - radius * sin(angle), 0);
    }
    pool.taught[0] = WF_SIDE_YES;
    pool.taught[1] = WF_SIDE_NO;
    train(&pool);
    return pool;
}

static void test_regions_follow_interlocking_moons(void)
{
    g_auto(Pool) pool = moons();
    /* A thin bridge between the far tips, so that paths and not islands decide. */
    g_auto(Pool) bridged = pool_new(460);
    memcpy(bridged.pictures, pool.pictures, 400 * sizeof *pool.pictures);
    memcpy(bridged.taught, pool.taught, 400 * sizeof *pool.taught);
    for (guint i = 0; i < 60; i++)
        place(&bridged, 400 + i, 125 - 120 * cos(G_PI * i / 59), 100 + 40 * i / 59.0,
              120 * sin(G_PI * i / 59));
    train(&bridged);

    for (const Pool *each = &pool; each; each = each == &pool ? &bridged : NULL) {
        g_autofree WfSide *sides = wf_view_regions(&each->viewed);
        guint wrong_in_a_straight_line = 0;
        for (guint i = 0; i < 400; i++) {
            g_assert_cmpint(sides[i], ==, i % 2);
            wrong_in_a_straight_line +=
                (wf_concept_score(each->model, &each->pictures[i]) > 0.5) == i % 2;
        }
        g_assert_cmpuint(wrong_in_a_straight_line, >, 100);
    }
}

static double correlation(const double *a, const double *b, guint n)
{
    double sa = 0, sb = 0, aa = 0, bb = 0, ab = 0;
    for (guint i = 0; i < n; i++) {
        sa += a[i], sb += b[i];
        aa += a[i] * a[i], bb += b[i] * b[i], ab += a[i] * b[i];
    }
    return (n * ab - sa * sb) / sqrt((n * aa - sa * sa) * (n * bb - sb * sb));
}

static void test_isomap_unrolls_a_rolled_sheet(void)
{
    enum {
        ALONG = 60,
        ACROSS = 6,
        COUNT = ALONG * ACROSS
    };
    g_auto(Pool) pool = pool_new(COUNT);
    double along[COUNT], across[COUNT];
    guint all[COUNT];
    for (guint i = 0; i < COUNT; i++) {
        all[i] = i;
        guint row = i / ACROSS;
        along[i] = row;
        across[i] = i % ACROSS;
        double turn = sqrt(22 + 3 * along[i]);
        place(&pool, i, 128 + 8 * turn * cos(turn), 128 + 8 * turn * sin(turn), 14 * across[i]);
    }
    train(&pool);
    g_autoptr(WfGraph) graph = wf_graph_new(&pool.model->metric, pool.pictures, COUNT);
    g_autofree WfMatrix *geodesics = wf_graph_geodesics(graph, all, COUNT);
    g_autofree double *places = wf_select_isomap(geodesics, 2);
    g_assert_cmpfloat(fabs(correlation(places, along, COUNT)), >, 0.99);
    g_assert_cmpfloat(fabs(correlation(places + COUNT, across, COUNT)), >, 0.95);
}

static WfMatrix *random_kernel(GRand *random, guint size)
{
    g_autofree WfMatrix *distances = wf_matrix_new(size);
    for (guint i = 0; i < size; i++)
        for (guint j = 0; j < i; j++)
            WF_CELL(distances, i, j) = WF_CELL(distances, j, i) = g_rand_double(random);
    return wf_select_kernel(distances, TRUE);
}

/* K(i,i) - K(i,A) K(A,A)^-1 K(A,i), where A is the other items whose `picked` equals `which`. */
static double variance(const WfMatrix *kernel, guint i, const gboolean *picked, gboolean which)
{
    g_autofree guint *given = g_new(guint, kernel->size);
    guint count = 0;
    for (guint j = 0; j < kernel->size; j++)
        if (j != i && picked[j] == which)
            given[count++] = j;
    g_autofree WfMatrix *inverse = wf_matrix_new(count);
    for (guint a = 0; a < count; a++)
        for (guint b = 0; b < count; b++)
            WF_CELL(inverse, a, b) = WF_CELL(kernel, given[a], given[b]);
    wf_matrix_invert(inverse);
    double left = WF_CELL(kernel, i, i);
    for (guint a = 0; a < count; a++)
        for (guint b = 0; b < count; b++)
            left -= WF_CELL(kernel, i, given[a]) * WF_CELL(inverse, a, b) *
                    WF_CELL(kernel, given[b], i);
    return left;
}

static void test_greedy_picks_as_the_formula_does(gconstpointer hold_still)
{
    enum {
        SIZE = 30,
        WANTED = 12
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autofree WfMatrix *kernel = random_kernel(random, SIZE);
    g_autofree WfMatrix *still = hold_still ? random_kernel(random, SIZE) : NULL;
    gboolean taken[SIZE] = {0}, picked[SIZE] = {0};
    guint picks[WANTED];
    g_assert_cmpuint(wf_select_greedy(kernel, still, taken, WANTED, picks), ==, WANTED);

    for (guint step = 0; step < WANTED; step++) {
        guint best = 0;
        double most = 0;
        for (guint i = 0; i < SIZE; i++) {
            double f = variance(kernel, i, picked, TRUE) / variance(kernel, i, picked, FALSE);
            if (still)
                f /= variance(still, i, picked, TRUE);
            if (!picked[i] && f > most)
                most = f, best = i;
        }
        g_assert_cmpuint(picks[step], ==, best);
        picked[best] = TRUE;
    }
}

static void test_large_pool_finds_nearly_all_true_neighbours(void)
{
    enum {
        COUNT = WF_NEIGHBOURS_EXACT_MAX + 500,
        CHECKED = 40
    };
    g_auto(Pool) pool = pool_new(COUNT);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint i = 0; i < COUNT; i++)
        for (guint bin = 0; bin < 8; bin++)
            pool.pictures[i].bins[bin] = g_rand_int(random);
    train(&pool);
    const WfMetric *metric = &pool.model->metric;
    g_autofree WfNeighbours *found = wf_neighbours_find(metric, pool.pictures, COUNT);
    guint nearer = 0;
    for (guint i = 0; i < CHECKED; i++) {
        g_assert_cmpuint(found[i].count, ==, WF_NEIGHBOURS);
        const WfDescriptor *from = &pool.pictures[i];
        double last =
            wf_metric_distance(metric, from, &pool.pictures[found[i].pictures[WF_NEIGHBOURS - 1]]);
        for (guint j = 0; j < COUNT; j++)
            nearer += j != i && wf_metric_distance(metric, from, &pool.pictures[j]) <= last;
    }
    g_assert_cmpuint(nearer, <, CHECKED * (WF_NEIGHBOURS + 1));
}

typedef struct {
    guint sides[2], neighbours;
} Tally;

/* Also checks what holds for every view. */
static Tally tally(const Pool *pool, WfViewMethod method, gboolean neighbours)
{
    g_autoptr(GArray) view = wf_view(&pool->viewed, method, neighbours);
    g_autofree gboolean *seen = g_new0(gboolean, pool->viewed.count + 1);
    Tally counts = {0};
    int last_cell = -1;
    for (guint i = 0; i < view->len; i++) {
        WfShown shown = g_array_index(view, WfShown, i);
        int cell = shown.side * SHOWN + shown.row * WF_VIEW_COLUMNS + shown.column;
        g_assert_cmpuint(shown.row, <, WF_VIEW_ROWS);
        g_assert_cmpint(cell, >, last_cell);
        g_assert_false(seen[shown.picture]);
        g_assert_true(isfinite(shown.score));
        last_cell = cell;
        seen[shown.picture] = TRUE;
        counts.sides[shown.side]++;
        counts.neighbours += shown.neighbour;
    }
    return counts;
}

static void test_views_have_the_papers_sizes(void)
{
    const guint with_neighbours[WF_VIEW_METHODS] = {
        [WF_VIEW_GLOBAL] = 6 * 6, [WF_VIEW_PROJECTED] = 3 * 7, [WF_VIEW_CERTAIN] = 0};
    g_auto(Pool) pool = moons();
    pool.viewed.count /= 2; /* enough for this, and quicker */
    for (WfViewMethod method = 0; method < WF_VIEW_METHODS; method++) {
        for (gboolean neighbours = FALSE; neighbours <= TRUE; neighbours++) {
            Tally counts = tally(&pool, method, neighbours);
            g_assert_cmpuint(counts.sides[WF_SIDE_YES], ==, 42);
            g_assert_cmpuint(counts.sides[WF_SIDE_NO], ==, 42);
            g_assert_cmpuint(counts.neighbours, ==, 2 * neighbours * with_neighbours[method]);
        }
    }
}

static guint sixths_shown(const Pool *pool, WfViewMethod method)
{
    g_autoptr(GArray) view = wf_view(&pool->viewed, method, FALSE);
    guint sixths = 0;
    for (guint i = 0; i < SHOWN; i++)
        sixths |= 1U << (g_array_index(view, WfShown, i).picture * 6 / 400);
    return __builtin_popcount(sixths);
}

static void test_overview_covers_a_side_and_certainty_does_not(void)
{
    g_auto(Pool) pool = moons();
    pool.viewed.strictness = 0; /* so that the yes side has both moons whole */
    g_assert_cmpuint(sixths_shown(&pool, WF_VIEW_GLOBAL), ==, 6);
    g_assert_cmpuint(sixths_shown(&pool, WF_VIEW_CERTAIN), <=, 2);
}

static void test_strictness_moves_the_boundary(void)
{
    g_auto(Pool) pool = pool_new(41);
    for (guint i = 0; i <= 40; i++)
        place(&pool, i, 5 * i, 0, 0);
    pool.taught[0] = WF_SIDE_YES;
    pool.taught[40] = WF_SIDE_NO;
    train(&pool);
    /* Halfway between the scores of two neighbours on the line. */
    for (guint matching = 10; matching <= 30; matching += 20) {
        pool.viewed.strictness = (wf_concept_score(pool.model, &pool.pictures[matching - 1]) +
                                  wf_concept_score(pool.model, &pool.pictures[matching])) /
                                 2;
        g_assert_cmpuint(tally(&pool, WF_VIEW_GLOBAL, FALSE).sides[WF_SIDE_YES], ==, matching);
    }
}

/* How many of the two rows of pictures that score highest without matching are on the yes moon. */
static guint near_misses_by_score(const Pool *pool)
{
    guint found = 0;
    for (guint i = 0; i < pool->viewed.count; i += 2) {
        double score = wf_concept_score(pool->model, &pool->pictures[i]);
        guint better = 0;
        for (guint j = 0; j < pool->viewed.count; j++) {
            double other = wf_concept_score(pool->model, &pool->pictures[j]);
            better += other > score && other <= 0.5;
        }
        found += score <= 0.5 && better < 2 * WF_VIEW_COLUMNS;
    }
    return found;
}

/* The far part of the yes examples' moon scores badly, but the graph knows where it belongs. */
static void test_no_side_starts_with_near_misses(void)
{
    g_auto(Pool) pool = moons();
    g_autoptr(GArray) view = wf_view(&pool.viewed, WF_VIEW_GLOBAL, FALSE);
    guint near_misses = 0, others = 0;
    for (guint i = 0; i < view->len; i++) {
        WfShown shown = g_array_index(view, WfShown, i);
        g_assert_cmpint(shown.side == WF_SIDE_YES, ==, shown.score > 0.5);
        if (shown.side == WF_SIDE_NO && shown.row < 2)
            near_misses += shown.picture % 2 == 0;
        else if (shown.side == WF_SIDE_NO)
            others += shown.picture % 2;
    }
    g_assert_cmpuint(near_misses, >, near_misses_by_score(&pool));
    g_assert_cmpuint(others, >=, 2 * WF_VIEW_COLUMNS);
}

static void assert_every_view_shows(const Pool *pool, guint yes, guint no)
{
    for (guint view = 0; view < 2 * WF_VIEW_METHODS; view++) {
        Tally counts = tally(pool, view / 2, view % 2);
        g_assert_cmpuint(counts.sides[WF_SIDE_YES], ==, yes);
        g_assert_cmpuint(counts.sides[WF_SIDE_NO], ==, no);
    }
}

static void test_tiny_pools_are_shown_whole(void)
{
    for (guint count = 0; count <= 3; count++) {
        g_auto(Pool) pool = pool_new(count);
        for (guint i = 0; i < count; i++)
            place(&pool, i, 50 * i, 0, 0);
        train(&pool);
        assert_every_view_shows(&pool, 0, count);
    }
}

static void test_identical_pictures_fill_the_no_side(void)
{
    g_auto(Pool) pool = pool_new(100);
    pool.taught[0] = WF_SIDE_YES;
    pool.taught[1] = WF_SIDE_NO;
    train(&pool);
    assert_every_view_shows(&pool, 0, SHOWN);
}

static void test_islands_without_examples_go_by_their_score(void)
{
    g_auto(Pool) pool = pool_new(80);
    const double islands[] = {0, 12, 200, 240};
    for (guint i = 0; i < 80; i++)
        place(&pool, i, islands[i / 20] + i % 4, i % 5, 0);
    pool.taught[0] = WF_SIDE_YES;
    pool.taught[79] = WF_SIDE_NO;
    train(&pool);
    assert_every_view_shows(&pool, 40, 40);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/regions/follow-interlocking-moons", test_regions_follow_interlocking_moons);
    g_test_add_func("/regions/strictness-moves-the-boundary", test_strictness_moves_the_boundary);
    g_test_add_func("/regions/islands-without-examples-go-by-their-score",
                    test_islands_without_examples_go_by_their_score);
    g_test_add_func("/isomap/unrolls-a-rolled-sheet", test_isomap_unrolls_a_rolled_sheet);
    g_test_add_data_func("/greedy/global-picks-as-the-formula-does", NULL,
                         test_greedy_picks_as_the_formula_does);
    g_test_add_data_func("/greedy/projected-picks-as-the-formula-does", GINT_TO_POINTER(TRUE),
                         test_greedy_picks_as_the_formula_does);
    g_test_add_func("/neighbours/large-pool-finds-nearly-all",
                    test_large_pool_finds_nearly_all_true_neighbours);
    g_test_add_func("/view/has-the-papers-sizes", test_views_have_the_papers_sizes);
    g_test_add_func("/view/overview-covers-a-side-and-certainty-does-not",
                    test_overview_covers_a_side_and_certainty_does_not);
    g_test_add_func("/view/tiny-pools-are-shown-whole", test_tiny_pools_are_shown_whole);
    g_test_add_func("/view/identical-pictures-fill-the-no-side",
                    test_identical_pictures_fill_the_no_side);
    g_test_add_func("/view/no-side-starts-with-near-misses", test_no_side_starts_with_near_misses);
    return g_test_run();
}
