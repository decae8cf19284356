/* A large pool is split in two by whether each picture is nearer to one or the other of two random
 * pictures, and the halves are split again until they are small. All pairs are then compared within
 * each small part. Repeating this with a few such random trees finds most neighbours, and most of
 * the rest are found among the neighbours' neighbours (Dong, Charikar and Li, 2011). */
#include "learner/concept/neighbours.h"

#include <math.h>
#include <stdlib.h>

#define TREES 4
#define PART_MAX 100
#define REFINEMENTS 2
#define SEED 1

/* The most that a bin is stretched: any more, and a squared distance could overflow. */
#define STRETCH_MAX 4

/* A descriptor stretched so that plain squared distance is in proportion to the metric's. */
typedef struct {
    gint16 bins[WF_DESCRIPTOR_BINS];
} Point;

typedef struct {
    Point *points;
    WfNeighbours *found;
    gint32 (*squares)[WF_NEIGHBOURS]; /* to each of those found */
    GRand *random;
} Search;

typedef struct {
    gint32 key;
    guint32 picture;
} Member;

static Point *stretch(const WfMetric *metric, const WfDescriptor *pictures, guint count)
{
    float factors[WF_DESCRIPTOR_BINS];
    double most = G_MINDOUBLE;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        most = MAX(most, metric->weights[c] * metric->units[c]);
    for (guint c = 0, bin = 0; c < WF_COMPONENTS; c++)
        for (guint end = bin + wf_component_bins(c); bin < end; bin++)
            factors[bin] = STRETCH_MAX * sqrt(metric->weights[c] * metric->units[c] / most);

    Point *points = g_new(Point, count);
    for (guint i = 0; i < count; i++)
        for (guint bin = 0; bin < WF_DESCRIPTOR_BINS; bin++)
            points[i].bins[bin] = factors[bin] * pictures[i].bins[bin];
    return points;
}

static gint32 square(const Search *search, guint a, guint b)
{
    const gint16 *x = search->points[a].bins, *y = search->points[b].bins;
    gint32 sum = 0;
    for (int bin = 0; bin < WF_DESCRIPTOR_BINS; bin++) {
        gint16 difference = x[bin] - y[bin];
        sum += difference * difference;
    }
    return sum;
}

static gboolean is_among(const WfNeighbours *neighbours, guint picture)
{
    for (guint n = 0; n < neighbours->count; n++)
        if (neighbours->pictures[n] == picture)
            return TRUE;
    return FALSE;
}

static void offer(Search *search, guint to, guint picture, gint32 apart)
{
    WfNeighbours *found = &search->found[to];
    gint32 *squares = search->squares[to];
    if (found->count == WF_NEIGHBOURS && apart >= squares[WF_NEIGHBOURS - 1])
        return;
    if (is_among(found, picture))
        return;
    found->count = MIN(found->count + 1, WF_NEIGHBOURS);
    guint n = found->count - 1;
    for (; n > 0 && squares[n - 1] > apart; n--) {
        squares[n] = squares[n - 1];
        found->pictures[n] = found->pictures[n - 1];
    }
    squares[n] = apart;
    found->pictures[n] = picture;
}

static void introduce(Search *search, guint a, guint b)
{
    gint32 apart = square(search, a, b);
    offer(search, a, b, apart);
    offer(search, b, a, apart);
}

static int compare_members(const void *left, const void *right)
{
    const Member *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->picture < b->picture ? -1 : 1;
}

/* Cutting at the median keeps the tree shallow even when all the pictures are the same. */
static void search_part(Search *search, Member *members, guint count, guint part_max)
{
    if (count <= part_max) {
        for (guint i = 0; i < count; i++)
            for (guint j = 0; j < i; j++)
                introduce(search, members[i].picture, members[j].picture);
        return;
    }
    guint a = members[g_rand_int_range(search->random, 0, count)].picture;
    guint b = members[g_rand_int_range(search->random, 0, count)].picture;
    for (Member *member = members; member < members + count; member++)
        member->key = square(search, member->picture, a) - square(search, member->picture, b);
    qsort(members, count, sizeof *members, compare_members);
    search_part(search, members, count / 2, part_max);
    search_part(search, members + count / 2, count - count / 2, part_max);
}

static void refine(Search *search, guint count)
{
    g_autofree guint32 *last_met = g_new0(guint32, count);
    for (guint i = 0; i < count; i++) {
        WfNeighbours near = search->found[i];
        last_met[i] = i + 1;
        for (guint n = 0; n < near.count; n++) {
            WfNeighbours next = search->found[near.pictures[n]];
            for (guint m = 0; m < next.count; m++) {
                guint other = next.pictures[m];
                if (last_met[other] != i + 1)
                    introduce(search, i, other);
                last_met[other] = i + 1;
            }
        }
    }
}

WfNeighbours *wf_neighbours_find(const WfMetric *metric, const WfDescriptor *pictures, guint count)
{
    g_autofree Point *points = stretch(metric, pictures, count);
    g_autofree void *squares = g_malloc0_n(count, sizeof(gint32[WF_NEIGHBOURS]));
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    Search search = {points, g_new0(WfNeighbours, count), squares, random};
    g_autofree Member *members = g_new0(Member, count);
    for (guint i = 0; i < count; i++)
        members[i].picture = i;

    if (count <= WF_NEIGHBOURS_EXACT_MAX) {
        search_part(&search, members, count, count);
        return search.found;
    }
    for (int tree = 0; tree < TREES; tree++)
        search_part(&search, members, count, PART_MAX);
    for (int round = 0; round < REFINEMENTS; round++)
        refine(&search, count);
    return search.found;
}
