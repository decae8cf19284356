#include "learner/concept/train.h"

#include "learner/concept/line.h"
#include "learner/concept/matrix.h"
#include "learner/concept/metric.h"

#include <math.h>

/* The regression aims at 1 for a yes and 0 for all else. Most of a pool is not the concept, so an
 * unmarked picture counts as a no, but one a hundred times less certain than an example. */
#define EXAMPLE_NOISE 0.03
#define BACKGROUND_NOISE 3.0

/* The regression is centred on this value, which is what it assumes of a picture that is unlike all
 * the references. */
#define PRIOR 0.1

static double target(const WfReference *reference)
{
    return (reference->side == WF_SIDE_YES) - PRIOR;
}

/* Kernel ridge regression. If reference i were left out, its value would be its target minus
 * coefficient(i) / inverse(i,i) (Rasmussen and Williams, Gaussian Processes for Machine Learning,
 * equation 5.12). So the leave-one-out values need no further training. */
static void regress(WfConcept *concept, guint examples, double *held_out_sums)
{
    WfReference *references = concept->references;
    g_autofree WfMatrix *kernel = wf_matrix_new(concept->count);
    for (guint i = 0; i < concept->count; i++) {
        for (guint j = 0; j <= i; j++)
            WF_CELL(kernel, i, j) = WF_CELL(kernel, j, i) = wf_metric_likeness(
                &concept->metric, &references[i].descriptor, &references[j].descriptor);
        WF_CELL(kernel, i, i) += i < examples ? EXAMPLE_NOISE : BACKGROUND_NOISE;
    }
    wf_matrix_invert(kernel);
    for (guint i = 0; i < concept->count; i++)
        for (guint j = 0; j < concept->count; j++)
            references[i].coefficient += WF_CELL(kernel, i, j) * target(&references[j]);
    for (guint i = 0; i < concept->count; i++)
        held_out_sums[i] =
            target(&references[i]) - references[i].coefficient / WF_CELL(kernel, i, i);
}

WfConcept *wf_concept_train(const WfReference *references, guint count, WfScorer scorer,
                            double *held_out)
{
    guint examples = 0;
    while (examples < count && references[examples].side != WF_SIDE_UNKNOWN)
        examples++;
    guint with_background = MIN(count, examples + WF_BACKGROUND);
    WfConcept *concept = wf_concept_new(scorer == WF_SCORER_KERNEL ? with_background : examples);
    concept->scorer = scorer;
    for (guint i = 0; i < concept->count; i++) {
        concept->references[i].descriptor = references[i].descriptor;
        concept->references[i].side = references[i].side;
    }
    wf_metric_learn(&concept->metric, references, with_background, examples);

    g_autofree double *values = g_new0(double, count + 1);
    if (scorer == WF_SCORER_KERNEL)
        regress(concept, examples, values);
    for (guint i = 0; scorer == WF_SCORER_NEAREST && i < examples; i++)
        values[i] = wf_concept_value(concept, &concept->references[i].descriptor);
    for (guint i = concept->count; i < count; i++)
        values[i] = wf_concept_value(concept, &references[i].descriptor);

    WfLine line = wf_line_place(scorer, values, references, count);
    concept->centre = line.centre;
    concept->spread = line.spread;
    for (guint i = 0; held_out && i < count; i++)
        held_out[i] = wf_concept_score_of_value(concept, values[i]);
    return concept;
}

double wf_scores_quality(const double *scores, const WfReference *examples, guint count)
{
    double right = 0, pairs = 0;
    for (guint yes = 0; yes < count; yes++) {
        for (guint no = 0; no < count; no++) {
            if (examples[yes].side != WF_SIDE_YES || examples[no].side != WF_SIDE_NO)
                continue;
            right += scores[yes] == scores[no] ? 0.5 : scores[yes] > scores[no];
            pairs++;
        }
    }
    return pairs > 0 ? right / pairs : -1;
}

void wf_concept_shares(const WfConcept *concept, double shares[WF_QUALITIES])
{
    double sums[2][WF_QUALITIES] = {{0}}, counts[2] = {0}, total = 0;
    for (guint i = 0; i < concept->count; i++) {
        double evidence[WF_QUALITIES];
        wf_concept_evidence(concept, &concept->references[i].descriptor, evidence);
        gboolean yes = concept->references[i].side == WF_SIDE_YES;
        counts[yes]++;
        for (WfQuality q = 0; q < WF_QUALITIES; q++)
            sums[yes][q] += evidence[q];
    }
    for (WfQuality q = 0; q < WF_QUALITIES; q++) {
        double gap = sums[TRUE][q] / MAX(counts[TRUE], 1) - sums[FALSE][q] / MAX(counts[FALSE], 1);
        shares[q] = MAX(gap, 0);
        total += shares[q];
    }
    for (WfQuality q = 0; q < WF_QUALITIES; q++)
        shares[q] = total > 0 ? shares[q] / total : 1.0 / WF_QUALITIES;
}
