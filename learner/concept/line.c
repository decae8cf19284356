#include "learner/concept/line.h"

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

/* Scores follow a logistic curve, whose unit is called the spread. We choose the spread so that an
 * ordinary picture lies this many units below the line, and so scores 2 out of 100. */
#define SPREADS_TO_ORDINARY 4
#define SPREAD_MIN 0.02

/* The chance that an unmarked picture is of the kind follows a cumulative normal curve of its
 * distance from the line, in spreads. The chance reaches a half somewhat below the line, because
 * the line is cautious on purpose. With fewer examples we know less, so the curve is wider.
 * tests/bench/concepts.py compares the resulting forecasts with what really happens. */
#define EVEN_CHANCE_AT (-0.4)
#define CURVE_WIDTH 0.5
#define CURVE_WIDENING 8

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

WfLine wf_line_place(const double *values, const WfReference *references, guint count)
{
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(double));
    double yes_sum = IMAGINED_YES * IMAGINED_YES_VALUE, yes_count = IMAGINED_YES;
    for (guint i = 0; i < count; i++) {
        if (references[i].side == WF_SIDE_YES) {
            yes_sum += values[i];
            yes_count++;
        } else {
            g_array_append_val(others, values[i]);
        }
    }
    /* Most of a pool is not of the kind, so its median is an ordinary picture. Where the kind fills
     * half of it, the median would be a yes, and the scorer's own zero is the better guide. */
    g_array_sort(others, compare_values);
    double ordinary = others->len ? fmin(g_array_index(others, double, others->len / 2), 0) : 0;
    double like_yes = ordinary + SHARE_OF_THE_WAY * (yes_sum / yes_count - ordinary);
    double given = fmax(yes_count - IMAGINED_YES, 1);
    double near_copy = NEAR_COPY * given / (given + NEAR_COPY_SHRINK);
    double centre = fmin(fmax(like_yes, beyond_the_others(others, ordinary, like_yes)), near_copy);
    return (WfLine){centre, fmax((centre - ordinary) / SPREADS_TO_ORDINARY, SPREAD_MIN)};
}

static guint count_side(const WfReference *references, guint count, WfSide side)
{
    guint found = 0;
    for (guint i = 0; i < count; i++)
        found += references[i].side == side;
    return found;
}

static double chance_of_yes(double score, guint examples)
{
    double spreads = log(score / (1 - score));
    double width = CURVE_WIDTH * (1 + CURVE_WIDENING / (double)MAX(examples, 1));
    return erfc((EVEN_CHANCE_AT - spreads) / (width * G_SQRT2)) / 2;
}

/* People mark the pictures that a concept gets wrong, so the examples alone would make it look far
 * worse than it is. Together with the unmarked pictures they are a fair sample of the pool. */
WfForecast wf_line_forecast(const double *scores, const WfReference *references, guint count,
                            double threshold)
{
    guint examples = count - count_side(references, count, WF_SIDE_UNKNOWN);
    WfForecast forecast = {0};
    for (guint i = 0; i < count; i++) {
        double yes = references[i].side == WF_SIDE_UNKNOWN ? chance_of_yes(scores[i], examples)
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

WfReadiness wf_line_readiness(const double *scores, const WfReference *references, guint count)
{
    guint yes = count_side(references, count, WF_SIDE_YES);
    if (yes == 0)
        return WF_UNREADY_WITHOUT_YES;
    if (count_side(references, count, WF_SIDE_NO) == 0)
        return WF_UNREADY_WITHOUT_NO;
    WfForecast copies = wf_line_forecast(scores, references, count, NEAR_COPY_HELD_OUT_SCORE);
    /* With few other pictures the line is so high that only near copies of an example match. That
     * is safe and of use for a kind that hardly varies, and neither for one that does. */
    if (count - yes < WF_OTHERS_NEEDED && yes > 1 && copies.misses > copies.hits)
        return WF_UNREADY_SMALL_POOL;
    WfForecast forecast = wf_line_forecast(scores, references, count, 0.5);
    return forecast.wrong > fmax(forecast.hits, 1) ? WF_UNREADY_OFTEN_WRONG : WF_READY;
}
