#include "learner/concept/line.h"
#include "learner/concept/metric.h"
#include "learner/concept/train.h"

#include <math.h>

#define EXAMPLES 20
#define COUNT 60

/* Noise everywhere, and for a yes a mark in the hue histogram, whose bins come first. */
static WfDescriptor draw(GRand *random, gboolean marked)
{
    WfDescriptor descriptor;
    for (guint bin = 0; bin < WF_DESCRIPTOR_BINS; bin++)
        descriptor.bins[bin] = g_rand_int_range(random, 0, 40);
    for (guint bin = 0; marked && bin < wf_component_bins(WF_HUE); bin++)
        descriptor.bins[bin] += 100;
    return descriptor;
}

static WfReference *draw_references(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    WfReference *references = g_new0(WfReference, COUNT);
    for (guint i = 0; i < COUNT; i++) {
        references[i].side = i < EXAMPLES ? i % 2 : WF_SIDE_UNKNOWN;
        references[i].descriptor = draw(random, references[i].side == WF_SIDE_YES);
    }
    return references;
}

static void test_components_cover_the_descriptor(void)
{
    WfDescriptor zeros = {{0}}, twos;
    memset(&twos, 2, sizeof twos);
    guint32 squares[WF_COMPONENTS], bins = 0;
    wf_descriptor_compare(&zeros, &twos, squares);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        g_assert_cmpuint(squares[c], ==, 4 * wf_component_bins(c));
        bins += wf_component_bins(c);
    }
    g_assert_cmpuint(bins, ==, WF_DESCRIPTOR_BINS);
}

static void test_gradient_agrees_with_finite_differences(void)
{
    const double step = 1e-6;
    g_autofree WfReference *references = draw_references();
    WfMetric metric;
    wf_metric_learn(&metric, references, COUNT, EXAMPLES);
    g_autoptr(WfObjective) objective = wf_objective_new(metric.units, references, EXAMPLES);
    double weights[WF_COMPONENTS], gradient[WF_COMPONENTS], unwanted[WF_COMPONENTS];
    for (WfComponent c = 0; c < WF_COMPONENTS; c++)
        weights[c] = 0.02 + 0.01 * c;
    wf_objective_value(objective, weights, gradient);
    for (WfComponent c = 0; c < WF_COMPONENTS; c++) {
        weights[c] += step;
        double above = wf_objective_value(objective, weights, unwanted);
        weights[c] -= 2 * step;
        double below = wf_objective_value(objective, weights, unwanted);
        weights[c] += step;
        g_assert_cmpfloat_with_epsilon(gradient[c], (above - below) / (2 * step), 1e-6);
    }
}

static void test_telling_component_gains_weight(void)
{
    g_autofree WfReference *references = draw_references();
    WfMetric metric;
    wf_metric_learn(&metric, references, COUNT, EXAMPLES);
    double total = metric.weights[WF_HUE];
    for (WfComponent c = WF_HUE + 1; c < WF_COMPONENTS; c++) {
        g_assert_cmpfloat(metric.weights[c], >=, 0);
        g_assert_cmpfloat(metric.weights[WF_HUE], >, 2 * metric.weights[c]);
        total += metric.weights[c];
    }
    g_assert_cmpfloat_with_epsilon(total, 1, 1e-9);
}

static void test_unseen_pictures_fall_on_their_side(gconstpointer scorer)
{
    g_autofree WfReference *references = draw_references();
    g_autofree WfConcept *model =
        wf_concept_train(references, COUNT, GPOINTER_TO_INT(scorer), NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int i = 0; i < 20; i++) {
        WfDescriptor picture = draw(random, i % 2);
        g_assert_cmpint(wf_concept_score(model, &picture) > 0.5, ==, i % 2);
    }
    double shares[WF_QUALITIES];
    wf_concept_shares(model, shares);
    g_assert_cmpfloat(shares[WF_QUALITY_COLOUR], >, 0.8);
}

static void test_picture_unlike_anything_does_not_match(void)
{
    g_autofree WfReference *references = draw_references();
    g_autofree WfConcept *model = wf_concept_train(references, COUNT, WF_SCORER_KERNEL, NULL);
    WfDescriptor strange;
    memset(&strange, 255, sizeof strange);
    g_assert_cmpfloat(wf_concept_score(model, &strange), <, 0.1);
}

static void test_nearest_is_the_ratio_of_distances(void)
{
    WfReference references[2] = {{.side = WF_SIDE_YES}, {.side = WF_SIDE_NO}};
    references[1].descriptor.bins[0] = 200;
    g_autofree WfConcept *model = wf_concept_train(references, 2, WF_SCORER_NEAREST, NULL);
    g_assert_cmpfloat_with_epsilon(wf_concept_value(model, &(WfDescriptor){{50}}), 0.8, 1e-9);
    /* As release 0.1 stored it, without a line. */
    model->centre = model->spread = 0;
    g_assert_cmpfloat_with_epsilon(wf_concept_score(model, &(WfDescriptor){{50}}), 0.75, 1e-9);
}

static void test_held_out_score_ignores_the_example_itself(gconstpointer scorer)
{
    g_autofree WfReference *references = draw_references();
    double held_out[COUNT];
    g_free(wf_concept_train(references, COUNT, GPOINTER_TO_INT(scorer), held_out));
    g_assert_cmpfloat(wf_scores_quality(held_out, references, EXAMPLES), ==, 1);

    references[1].side = WF_SIDE_YES;
    g_autofree WfConcept *model =
        wf_concept_train(references, COUNT, GPOINTER_TO_INT(scorer), held_out);
    g_assert_cmpfloat(wf_concept_score(model, &references[1].descriptor), >, held_out[1] + 0.1);
    g_assert_cmpfloat(held_out[1], <, 0.55);
}

static void test_identical_or_one_sided_examples_give_numbers(gconstpointer scorer)
{
    for (guint count = 0; count <= 4; count++) {
        WfReference references[4] = {[2].side = WF_SIDE_NO, [3].side = WF_SIDE_UNKNOWN};
        double held_out[4] = {0}, shares[WF_QUALITIES];
        g_autofree WfConcept *model =
            wf_concept_train(references, count, GPOINTER_TO_INT(scorer), held_out);
        wf_concept_shares(model, shares);
        g_assert_true(isfinite(wf_concept_score(model, &references[0].descriptor)));
        g_assert_true(isfinite(held_out[0]));
        g_assert_cmpfloat_with_epsilon(shares[0] + shares[1] + shares[2], 1, 1e-9);
        g_assert_cmpint(wf_scores_quality(held_out, references, MIN(count, 3)) < 0, ==, count < 3);
    }
}

/* Five yes examples at `yes`, then `kind` unmarked pictures there too, then `others` that lie
 * evenly within `scatter` of zero, of which the first is a no example. */
typedef struct {
    double yes, scatter;
    guint kind, others;
} Values;

static WfLine place_line(Values given, WfReadiness *readiness)
{
    guint count = 5 + given.kind + given.others;
    g_autofree WfReference *references = g_new0(WfReference, count);
    g_autofree double *values = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        references[i].side = i < 5                 ? WF_SIDE_YES
                             : i == 5 + given.kind ? WF_SIDE_NO
                                                   : WF_SIDE_UNKNOWN;
        values[i] = i < 5 + given.kind ? given.yes : given.scatter * (i % 11 / 5.0 - 1);
    }
    WfLine line = wf_line_place(WF_SCORER_KERNEL, values, references, count);
    for (guint i = 0; i < count; i++)
        values[i] = 1 / (1 + exp((line.centre - values[i]) / line.spread));
    if (readiness)
        *readiness = wf_line_readiness(WF_SCORER_KERNEL, values, references, count);
    return line;
}

static void test_line_follows_the_examples_and_the_pool(void)
{
    double usual = place_line((Values){0.4, 0.15, 100, 900}, NULL).centre;
    g_assert_cmpfloat(usual, >, 0.15);
    g_assert_cmpfloat(usual, <, 0.4);
    g_assert_cmpfloat(place_line((Values){0.8, 0.15, 100, 900}, NULL).centre, >, usual + 0.1);
    g_assert_cmpfloat(place_line((Values){0.4, 0.25, 100, 900}, NULL).centre, >, usual + 0.1);
    g_assert_cmpfloat(place_line((Values){0.4, 0.15, 5, 900}, NULL).centre, >, usual + 0.03);
    g_assert_cmpfloat(place_line((Values){0.4, 0.15, 6, 54}, NULL).centre, >, usual + 0.1);
}

static void test_without_a_pool_only_a_uniform_kind_is_ready(void)
{
    WfReadiness readiness;
    place_line((Values){0.5, 0.1, 0, 5}, &readiness);
    g_assert_cmpint(readiness, ==, WF_UNREADY_SMALL_POOL);
    place_line((Values){0.85, 0.1, 0, 5}, &readiness);
    g_assert_cmpint(readiness, ==, WF_READY);
    place_line((Values){0.5, 0.1, 0, 500}, &readiness);
    g_assert_cmpint(readiness, ==, WF_READY);
}

static void test_concept_that_is_mostly_wrong_is_not_ready(void)
{
    WfReference references[100] = {0};
    double scores[100];
    for (guint i = 0; i < 100; i++) {
        references[i].side = i < 4 ? WF_SIDE_YES : i < 10 ? WF_SIDE_NO : WF_SIDE_UNKNOWN;
        scores[i] = i == 0 || (i >= 4 && i < 8) ? 0.9 : 0.001;
    }
    WfForecast forecast = wf_line_forecast(WF_SCORER_KERNEL, scores, references, 100, 0.5);
    g_assert_cmpfloat_with_epsilon(forecast.hits, 1, 0.01);
    g_assert_cmpfloat_with_epsilon(forecast.misses, 3, 0.01);
    /* Four are seen to be wrong, and a quarter of one unseen look-alike is expected to match. */
    g_assert_cmpfloat_with_epsilon(forecast.wrong, 4.25, 0.02);
    g_assert_cmpint(wf_line_readiness(WF_SCORER_KERNEL, scores, references, 100), ==,
                    WF_UNREADY_OFTEN_WRONG);
}

static void test_cut_concept_is_refused(void)
{
    g_autofree WfReference *references = draw_references();
    g_autofree WfConcept *model = wf_concept_train(references, COUNT, WF_SCORER_KERNEL, NULL);
    gsize size = wf_concept_size(model);
    g_autofree WfConcept *copy = wf_concept_read(model, size);
    g_assert_cmpmem(copy, wf_concept_size(copy), model, size);
    g_assert_null(wf_concept_read(model, size - 1));
    g_assert_null(wf_concept_read(model, 3));
}

static void add_for_each_scorer(const char *name, GTestDataFunc test)
{
    for (WfScorer scorer = 0; scorer < WF_SCORERS; scorer++) {
        g_autofree char *path = g_strdup_printf("/%s/%s", wf_scorer_name(scorer), name);
        g_test_add_data_func(path, GINT_TO_POINTER(scorer), test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/descriptor/components-cover-it", test_components_cover_the_descriptor);
    g_test_add_func("/metric/gradient-agrees-with-finite-differences",
                    test_gradient_agrees_with_finite_differences);
    g_test_add_func("/metric/telling-component-gains-weight", test_telling_component_gains_weight);
    g_test_add_func("/kernel/picture-unlike-anything-does-not-match",
                    test_picture_unlike_anything_does_not_match);
    g_test_add_func("/nearest/is-the-ratio-of-distances", test_nearest_is_the_ratio_of_distances);
    g_test_add_func("/line/follows-the-examples-and-the-pool",
                    test_line_follows_the_examples_and_the_pool);
    g_test_add_func("/line/without-a-pool-only-a-uniform-kind-is-ready",
                    test_without_a_pool_only_a_uniform_kind_is_ready);
    g_test_add_func("/line/concept-that-is-mostly-wrong-is-not-ready",
                    test_concept_that_is_mostly_wrong_is_not_ready);
    g_test_add_func("/stored/cut-concept-is-refused", test_cut_concept_is_refused);
    add_for_each_scorer("unseen-pictures-fall-on-their-side",
                        test_unseen_pictures_fall_on_their_side);
    add_for_each_scorer("held-out-score-ignores-the-example-itself",
                        test_held_out_score_ignores_the_example_itself);
    add_for_each_scorer("identical-or-one-sided-examples-give-numbers",
                        test_identical_or_one_sided_examples_give_numbers);
    return g_test_run();
}
