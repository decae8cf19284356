#include "learner/concept/train.h"

#include "learner/concept/matrix.h"
#include "learner/concept/metric.h"

#include <math.h>

/* The regression aims at 1 for a yes and 0 for all else. Most of a pool is not the concept, so an
 * unlabelled picture counts as a no, but one a hundred times less certain than an example. */
#define EXAMPLE_NOISE 0.03
#define BACKGROUND_NOISE 3.0

/* What a picture unlike any other is taken to be. Sums are measured from here. */
#define PRIOR 0.1

/* The boundary lies this far from the usual sum of a no towards that of a yes. It is past half
 * way, since a wrong match moves mail and a missed one does not. */
#define BOUNDARY 0.65
#define ORDINARY_YES 0.5 /* counted in as one more yes, as one example says little */
#define GAP_MIN 0.2
#define SPREADS_IN_GAP 6

/* However weak the usual yes is, a match needs the regression to make it likelier than not. Every
 * picture is somewhat like every other, and so gets a share of all the say: where there are few
 * pictures to speak against, that share is large, and a match needs it on top. An example itself
 * must still match. */
#define CENTRE_MIN (0.52 - PRIOR)
#define STRANGERS_SHARE 0.2
#define CENTRE_MAX (0.85 - PRIOR)

static double target(const WfReference *reference)
{
    return (reference->side == WF_SIDE_YES) - PRIOR;
}

/* Kernel ridge regression. Leaving example i out changes its sum to its target minus
 * say(i) / inverse(i,i) (Rasmussen and Williams, equation 5.12), so that comes free. */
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
            references[i].say += WF_CELL(kernel, i, j) * target(&references[j]);
    for (guint i = 0; i < examples; i++)
        held_out_sums[i] = target(&references[i]) - references[i].say / WF_CELL(kernel, i, i);
}

static double lowest_centre(const WfConcept *model)
{
    double say = 0;
    for (guint i = 0; i < model->count; i++)
        say += model->references[i].say;
    return fmin(CENTRE_MIN + STRANGERS_SHARE * fmax(say, 0), CENTRE_MAX);
}

static void place_boundary(WfConcept *concept, guint examples, const double *held_out_sums)
{
    double sums[2] = {[WF_SIDE_YES] = ORDINARY_YES}, counts[2] = {1, 1};
    for (guint i = 0; i < examples; i++) {
        sums[concept->references[i].side] += held_out_sums[i];
        counts[concept->references[i].side]++;
    }
    double no = MAX(sums[WF_SIDE_NO] / counts[WF_SIDE_NO], 0);
    double gap = MAX(sums[WF_SIDE_YES] / counts[WF_SIDE_YES] - no, GAP_MIN);
    double lowest = lowest_centre(concept);
    gap = MAX(gap, (lowest - no) / BOUNDARY);
    concept->centre = no + BOUNDARY * gap;
    concept->spread = gap / SPREADS_IN_GAP;
}

WfConcept *wf_concept_train(const WfReference *references, guint count, WfScorer scorer,
                            double *held_out)
{
    guint examples = 0;
    while (examples < count && references[examples].side != WF_SIDE_UNKNOWN)
        examples++;
    WfConcept *concept = wf_concept_new(scorer == WF_SCORER_KERNEL ? count : examples);
    concept->scorer = scorer;
    for (guint i = 0; i < concept->count; i++) {
        concept->references[i].descriptor = references[i].descriptor;
        concept->references[i].side = references[i].side;
    }
    wf_metric_learn(&concept->metric, references, count, examples);

    g_autofree double *sums = g_new0(double, examples + 1);
    if (scorer == WF_SCORER_KERNEL) {
        regress(concept, examples, sums);
        place_boundary(concept, examples, sums);
    }
    for (guint i = 0; held_out && i < examples; i++)
        held_out[i] = scorer == WF_SCORER_KERNEL
                          ? wf_concept_score_of_sum(concept, sums[i])
                          : wf_concept_score_nearest(concept, &concept->references[i].descriptor);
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
