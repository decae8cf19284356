#include "learner/concept/line.h"

#include "learner/concept/metric.h"

#include <math.h>

/* The first condition for a match is that it is like the yes examples: its value must be this share
 * of the way from an ordinary picture's to their mean. The share is over a half because a wrong
 * match moves mail, while a miss only leaves it in the inbox. The mean of a few examples is
 * unreliable, so we add two imagined examples of a typical value to it. */
#define SHARE_OF_THE_WAY 0.7
#define IMAGINED_YES 2
#define IMAGINED_YES_VALUE 0.6

/* The second condition is that it is unlike the other pictures: its value must be so far above
 * theirs that only one match in MATCHES_PER_STRAY is one of them. A small pool lacks many of the
 * kinds of picture that mail will bring, so we add some imagined pictures whose values are widely
 * spread. They raise the line for a small pool, and hardly affect a large one. */
#define MATCHES_PER_STRAY 30
#define IMAGINED_OTHERS 15
#define IMAGINED_OTHERS_SPREAD 0.25

/* A near copy of an example must always match, so the line is never put above the value of one.
 * That value is NEAR_COPY when there are many yes examples, and somewhat less when there are only
 * one or two. */
#define NEAR_COPY 0.8
#define NEAR_COPY_SHRINK 0.25

/* Leaving out one of a few examples lowers the values of the rest. So an example counts as a near
 * copy of the others if it then still has this score. */
#define NEAR_COPY_HELD_OUT_SCORE 0.4

/* That score is only relative to the other pictures, and a few photographs are enough to make any
 * two sheets of paper look alike. So near copies must also have no more than this variety. */
#define NEAR_COPY_VARIETY_MAX 0.3

/* WF_SCORER_NEAREST has a scale of its own, on which 0 is half way between a yes and a no example.
 * The other pictures' values are spread far below 0 and end soon above it, so the second condition
 * would put the line above nearly all of the kind. With a pool we therefore use only the first,
 * measured from 0, and make it stricter. */
#define NEAREST_SHARE_OF_THE_WAY 0.9
#define NEAREST_IMAGINED_YES_VALUE 0.4
#define NEAREST_LINE_MIN 0.15

/* Scores follow a logistic curve, whose unit is called the spread. We choose the spread so that an
 * ordinary picture lies this many units below the line, and so scores 2 out of 100. */
#define SPREADS_TO_ORDINARY 4
#define SPREAD_MIN 0.02

/* The chance that an unmarked picture is of the kind follows a cumulative normal curve of its
 * distance from the line, in spreads. For the kernel the chance reaches a half somewhat below the
 * line, because that line is cautious on purpose. With fewer examples, or a scorer that ranks
 * worse, we know less, so the curve is wider.
 * tests/bench/concepts.py compares the resulting forecasts with what really happens. */
static const struct {
    double even_chance_at, width;
} curves[WF_SCORERS] = {[WF_SCORER_KERNEL] = {-0.4, 0.5}, [WF_SCORER_NEAREST] = {0, 0.8}};
#define CURVE_WIDENING 8

/* Mail brings look-alikes that the pool happens to lack, and the smaller the pool, the more of
 * them. A forecast assumes this many for a pool of WF_OTHERS_NEEDED, and that they match as often
 * as the kind itself does. */
#define UNSEEN_LOOK_ALIKES 2

static guint count_side(const WfReference *references, guint count, WfSide side)
{
    guint found = 0;
    for (guint i = 0; i < count; i++)
        found += references[i].side == side;
    return found;
}

gboolean wf_line_lacks_pool(const WfReference *references, guint count)
{
    return count - count_side(references, count, WF_SIDE_YES) < WF_OTHERS_NEEDED;
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Returns the line that the second condition demands. In a normal distribution, at most exp(-z^2 /
 * 2) of the pictures lie more than z deviations above the mean. We solve that for the share of the
 * other pictures that may match wrongly. That share is a fraction of the share that is of the kind,
 * so the rarer the kind is in the pool, the higher the line. */
static double beyond_the_others(const GArray *others, double ordinary, double like_yes)
{
    double squares = IMAGINED_OTHERS * pow(IMAGINED_OTHERS_SPREAD, 2);
    double below = IMAGINED_OTHERS, above = 1;
    for (guint i = 0; i < others->len; i++) {
        double value = g_array_index(others, double, i);
        if (value < like_yes) {
            squares += pow(value - ordinary, 2);
            below++;
        } else {
            above++;
        }
    }
    double may_stray = above / (above + below) / MATCHES_PER_STRAY;
    return ordinary + sqrt(-2 * log(may_stray) * squares / below);
}

static double mean_of_yes(const double *values, const WfReference *references, guint count,
                          double imagined)
{
    double sum = IMAGINED_YES * imagined;
    for (guint i = 0; i < count; i++)
        if (references[i].side == WF_SIDE_YES)
            sum += values[i];
    return sum / (IMAGINED_YES + count_side(references, count, WF_SIDE_YES));
}

WfLine wf_line_place(WfScorer scorer, const double *values, const WfReference *references,
                     guint count)
{
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < count; i++)
        if (references[i].side != WF_SIDE_YES)
            g_array_append_val(others, values[i]);
    /* Most of a pool is not of the kind, so its median is an ordinary picture. Where the kind fills
     * half of it, the median would be a yes, and the scorer's own zero is the better guide. */
    g_array_sort(others, compare_values);
    double ordinary = others->len ? fmin(g_array_index(others, double, others->len / 2), 0) : 0;

    double centre;
    if (scorer == WF_SCORER_NEAREST && !wf_line_lacks_pool(references, count)) {
        double typical = mean_of_yes(values, references, count, NEAREST_IMAGINED_YES_VALUE);
        centre = fmax(NEAREST_SHARE_OF_THE_WAY * typical, NEAREST_LINE_MIN);
    } else {
        double typical = mean_of_yes(values, references, count, IMAGINED_YES_VALUE);
        double like_yes = ordinary + SHARE_OF_THE_WAY * (typical - ordinary);
        double given = MAX(count - others->len, 1);
        double near_copy = NEAR_COPY * given / (given + NEAR_COPY_SHRINK);
        centre = fmin(fmax(like_yes, beyond_the_others(others, ordinary, like_yes)), near_copy);
    }
    return (WfLine){centre, fmax((centre - ordinary) / SPREADS_TO_ORDINARY, SPREAD_MIN)};
}

static double chance_of_yes(WfScorer scorer, double score, guint examples)
{
    double spreads = log(score / (1 - score));
    double width = curves[scorer].width * (1 + CURVE_WIDENING / (double)MAX(examples, 1));
    return erfc((curves[scorer].even_chance_at - spreads) / (width * G_SQRT2)) / 2;
}

/* People mark the pictures that a concept gets wrong, so the examples alone would make it look far
 * worse than it is. Together with the unmarked pictures they are a fair sample of the pool. */
static WfForecast count_outcomes(WfScorer scorer, const double *scores,
                                 const WfReference *references, guint count, double threshold)
{
    guint examples = count - count_side(references, count, WF_SIDE_UNKNOWN);
    WfForecast forecast = {0};
    for (guint i = 0; i < count; i++) {
        double yes = references[i].side == WF_SIDE_UNKNOWN
                         ? chance_of_yes(scorer, scores[i], examples)
                         : references[i].side == WF_SIDE_YES;
        if (scores[i] > threshold) {
            forecast.hits += yes;
            forecast.wrong += 1 - yes;
        } else {
            forecast.misses += yes;
        }
    }
    return forecast;
}

WfForecast wf_line_forecast(WfScorer scorer, const double *scores, const WfReference *references,
                            guint count, double threshold)
{
    WfForecast forecast = count_outcomes(scorer, scores, references, count, threshold);
    double others = MAX(count - count_side(references, count, WF_SIDE_YES), 1);
    double recall = forecast.hits / fmax(forecast.hits + forecast.misses, 1);
    forecast.unseen = recall * UNSEEN_LOOK_ALIKES * WF_OTHERS_NEEDED / others;
    forecast.wrong += forecast.unseen;
    return forecast;
}

/* With few other pictures the line is so high that only pictures very like an example match. Even
 * so, a kind that varies has look-alikes in mail, of which such a concept knows nothing. */
static gboolean can_do_without_pool(WfScorer scorer, const double *scores,
                                    const WfReference *references, guint count)
{
    WfForecast copies = count_outcomes(scorer, scores, references, count, NEAR_COPY_HELD_OUT_SCORE);
    return copies.hits >= copies.misses &&
           wf_metric_variety(references, count) <= NEAR_COPY_VARIETY_MAX;
}

WfReadiness wf_line_readiness(WfScorer scorer, const double *scores, const WfReference *references,
                              guint count)
{
    if (count_side(references, count, WF_SIDE_YES) == 0)
        return WF_UNREADY_WITHOUT_YES;
    if (count_side(references, count, WF_SIDE_NO) == 0)
        return WF_UNREADY_WITHOUT_NO;
    if (wf_line_lacks_pool(references, count) &&
        !can_do_without_pool(scorer, scores, references, count))
        return WF_UNREADY_SMALL_POOL;
    WfForecast forecast = count_outcomes(scorer, scores, references, count, 0.5);
    return forecast.wrong > fmax(forecast.hits, 1) ? WF_UNREADY_OFTEN_WRONG : WF_READY;
}
