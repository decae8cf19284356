/* The objective of Amershi et al. (2009), for D(i,j) a weighted sum of component distances:
 *
 *     mean over i of [ mean over j on i's side of D(i,j) + ln sum over j != i of exp(-D(i,j)) ]
 *         + PULL * WF_COMPONENTS * |weights - equal|^2
 *
 * As printed, it has sums where we have means. Those grow with the square of the examples and
 * drive every weight to zero. The pull is ours too: without it, twenty examples overfit. */
#include "learner/concept/metric.h"

#include <math.h>
#include <nlopt.h>

#define PULL 0.15
#define EQUAL (1.0 / WF_COMPONENTS)
#define EVALUATIONS_MAX 50
#define TOLERANCE 1e-6

/* A component's usual squared distance is measured on the pictures that we have. If those are few
 * or identical, it would be tiny, and scaling by it would magnify noise. To prevent that we add two
 * imagined pictures with an ordinary distance. */
#define ORDINARY_SQUARE (0.5 * 255 * 255)
#define ORDINARY_PICTURES 2

struct WfObjective {
    const WfReference *examples;
    guint count;
    float (*distances)[WF_COMPONENTS]; /* count by count */
};

WfObjective *wf_objective_new(const double units[WF_COMPONENTS], const WfReference *examples,
                              guint count)
{
    WfObjective *objective = g_new(WfObjective, 1);
    *objective = (WfObjective){examples, count, NULL};
    objective->distances = g_malloc0_n((gsize)count * count, sizeof *objective->distances);
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; j < i; j++) {
            guint32 squares[WF_COMPONENTS];
            wf_descriptor_compare(&examples[i].descriptor, &examples[j].descriptor, squares);
            for (WfComponent c = 0; c < WF_COMPONENTS; c++)
                objective->distances[i * count + j][c] = objective->distances[j * count + i][c] =
                    units[c] * squares[c];
        }
    }
    return objective;
}

void wf_objective_free(WfObjective *objective)
{
    g_free(objective->distances);
    g_free(objective);
}

/* Returns example i's term of the objective, and adds to the gradient. An example that is the only
 * one on its side has no others to be close to, so its term is zero. */
static double add_example(const WfObjective *objective, guint i, const double *weights,
                          double *gradient)
{
    double within = 0, closeness = 0;
    double within_slope[WF_COMPONENTS] = {0}, closeness_slope[WF_COMPONENTS] = {0};
    guint fellows = 0;
    for (guint j = 0; j < objective->count; j++) {
        if (j == i)
            continue;
        const float *parts = objective->distances[i * objective->count + j];
        gboolean fellow = objective->examples[j].side == objective->examples[i].side;
        double distance = 0;
        for (WfComponent c = 0; c < WF_COMPONENTS; c++)
            distance += weights[c] * parts[c];
        double close = exp(-distance) + G_MINDOUBLE;
        fellows += fellow;
        within += fellow * distance;
        closeness += close;
        for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
            within_slope[c] += fellow * parts[c];
            closeness_slope[c] -= close * parts[c];
        }
    }
    if (fellows == 0)
        return 0;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        gradient[c] +=
            (within_slope[c] / fellows + closeness_slope[c] / closeness) / objective->count;
    return (within / fellows + log(closeness)) / objective->count;
}

double wf_objective_value(const WfObjective *objective, const double weights[WF_COMPONENTS],
                          double gradient[WF_COMPONENTS])
{
    double value = 0;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        value += PULL * WF_COMPONENTS * (weights[c] - EQUAL) * (weights[c] - EQUAL);
        gradient[c] = 2 * PULL * WF_COMPONENTS * (weights[c] - EQUAL);
    }
    for (guint i = 0; i < objective->count; i++)
        value += add_example(objective, i, weights, gradient);
    return value;
}

static double evaluate(G_GNUC_UNUSED unsigned count, const double *weights, double *gradient,
                       void *objective)
{
    double unwanted[WF_COMPONENTS];
    return wf_objective_value(objective, weights, gradient ? gradient : unwanted);
}

/* The objective is convex, and NLopt leaves the best weights so far however it stops. */
static void minimise(WfObjective *objective, double *weights)
{
    nlopt_opt optimiser = nlopt_create(NLOPT_LD_LBFGS, WF_COMPONENTS);
    nlopt_set_min_objective(optimiser, evaluate, objective);
    nlopt_set_lower_bounds1(optimiser, 0);
    nlopt_set_ftol_abs(optimiser, TOLERANCE);
    nlopt_set_maxeval(optimiser, EVALUATIONS_MAX);
    double least;
    nlopt_optimize(optimiser, weights, &least);
    nlopt_destroy(optimiser);
}

/* The mean squared distance between two pictures is twice the variance of the bins. */
static void find_units(double *units, const WfReference *references, guint count)
{
    guint bin = 0;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        double scatter = 0;
        for (guint end = bin + wf_component_bins(c); bin < end; bin++) {
            double sum = 0, squares = 0;
            for (guint i = 0; i < count; i++) {
                double value = references[i].descriptor.bins[bin];
                sum += value;
                squares += value * value;
            }
            scatter += squares - sum * sum / MAX(count, 1);
        }
        units[c] =
            (count + ORDINARY_PICTURES) / (2 * scatter + ORDINARY_PICTURES * ORDINARY_SQUARE);
    }
}

double wf_metric_variety(const WfReference *references, guint count)
{
    double sum = 0;
    guint pairs = 0;
    for (guint i = 0; i < count; i++) {
        for (guint j = 0; references[i].side == WF_SIDE_YES && j < i; j++) {
            if (references[j].side != WF_SIDE_YES)
                continue;
            guint32 squares[WF_COMPONENTS];
            wf_descriptor_compare(&references[i].descriptor, &references[j].descriptor, squares);
            for (WfComponent c = 0; c < WF_COMPONENTS; c++)
                sum += squares[c];
            pairs++;
        }
    }
    return pairs > 0 ? sum / pairs / WF_COMPONENTS / ORDINARY_SQUARE : INFINITY;
}

void wf_metric_learn(WfMetric *metric, const WfReference *references, guint count, guint examples)
{
    find_units(metric->units, references, count);
    double weights[WF_COMPONENTS], total = 0;
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        weights[c] = EQUAL;
    g_autoptr(WfObjective) objective = wf_objective_new(metric->units, references, examples);
    minimise(objective, weights);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        total += weights[c];
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        metric->weights[c] = total > 0 ? weights[c] / total : EQUAL;
}
