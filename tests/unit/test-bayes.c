#include "learner/method/bayes-solve.h"
#include "learner/method/bayes.h"

#include <math.h>

enum {
    FEATURES = 24,
    EXAMPLES = 30,
    FOLDERS = 4,
    MANY_FOLDERS = 100,
    TRIALS = 300,
};

/* The solver aims a little inside its constraints. */
static const double NEAR = 1e-3;

typedef struct {
    guint folder;
    guint count;
    guint64 keys[FEATURES];
} Example;

static void test_weight_is_the_log_ratio_of_rates(void)
{
    /* Three of 5 examples inside have the word, and none of 3 outside. It is in 4 in 10 of the
     * imaginary examples, of which each folder has a quarter. */
    WfBayesFolder folder = {{5, 8}, 2};
    WfBayesCount having = {3, 3};

    g_assert_cmpfloat_with_epsilon(wf_bayes_weight(folder, having),
                                   log((3.1 / 5.25) / (0.1 / 3.25)), 1e-12);
    g_assert_cmpfloat_with_epsilon(wf_bayes_prior(folder), log(5.25 / 3.25), 1e-12);
    g_assert_cmpfloat_with_epsilon(wf_bayes_predictiveness(folder, having), 3.1 / 3.2, 1e-12);
    g_assert_cmpfloat(wf_bayes_weight(folder, (WfBayesCount){0, 0}), ==, 0);
}

static Example random_example(GRand *random, guint folder)
{
    Example example = {.folder = folder};

    /* Features range from ones that every example has to ones that hardly any has. */
    for (guint key = 0; key < FEATURES; key++)
        if (g_rand_int_range(random, 0, (gint32)(1 + key * key / 8)) == 0)
            example.keys[example.count++] = key;
    return example;
}

/* Counts from nothing, leaving out the example `without`, and returns the message's score. */
static double recount(const Example *examples, guint without, const Example *message,
                      WfBayesFolder *folder, guint target, WfBayesFeature *features)
{
    WfBayesCount having[FEATURES] = {0};

    *folder = (WfBayesFolder){.folders = FOLDERS};
    for (guint e = 0; e < EXAMPLES; e++) {
        if (e == without)
            continue;
        folder->examples.overall++;
        folder->examples.inside += examples[e].folder == target;
        for (guint i = 0; i < examples[e].count; i++) {
            having[examples[e].keys[i]].overall++;
            having[examples[e].keys[i]].inside += examples[e].folder == target;
        }
    }

    double score = wf_bayes_prior(*folder);

    for (guint i = 0; i < message->count; i++) {
        features[i] = (WfBayesFeature){message->keys[i], having[message->keys[i]]};
        score += wf_bayes_weight(*folder, features[i].having);
    }
    return score;
}

static void test_influence_equals_leaving_the_example_out(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (guint trial = 0; trial < TRIALS; trial++) {
        Example examples[EXAMPLES];
        Example message = random_example(random, 0);
        WfBayesFeature features[FEATURES];
        WfBayesFolder folder;
        guint target = trial % FOLDERS;

        /* The last folder has a single example. */
        for (guint e = 0; e < EXAMPLES; e++)
            examples[e] = random_example(random, e == 0 ? FOLDERS - 1 : e % (FOLDERS - 1));

        double score = recount(examples, EXAMPLES, &message, &folder, target, features);
        g_autoptr(WfBayesInfluence) influence =
            wf_bayes_influence_new(folder, features, message.count);

        for (guint e = 0; e < EXAMPLES; e++) {
            double fall = wf_bayes_influence_of(influence, examples[e].keys, examples[e].count,
                                                examples[e].folder == target);
            double without = recount(examples, e, &message, &folder, target, features);

            g_assert_cmpfloat_with_epsilon(fall, score - without, 1e-9);
        }
    }
}

/* Both folders have the word in 5 of 10. By symmetry the rates are 1/2 + d and 1/2 - d, and the
 * likelihood falls as d grows, so d is half of delta. */
static void test_type_2_worked_by_hand(void)
{
    WfBayesEvidence evidence[] = {{10, 5}, {10, 5}};
    WfConstraint constraint = {WF_CONSTRAINT_COMMONER, 0, 0.6, FALSE};
    double rates[2];

    wf_bayes_solve(evidence, 2, &constraint, 1, rates);
    g_assert_true(constraint.held);
    g_assert_cmpfloat_with_epsilon(rates[0], 0.8, NEAR);
    g_assert_cmpfloat_with_epsilon(rates[1], 0.2, NEAR);
    g_assert_cmpfloat_with_epsilon(wf_bayes_solved_weight(evidence, 2, rates, 0), log(4), NEAR);
}

/* P(first | word) = 2/3 between equal folders means rates of 2q and q. The log likelihood is then
 * 4 log 2q + 6 log (1 - 2q) + 4 log q + 6 log (1 - q), whose slope is zero where
 * 20 q^2 - 21 q + 4 = 0, at q = 1/4. */
static void test_type_3_worked_by_hand(void)
{
    WfBayesEvidence evidence[] = {{10, 4}, {10, 4}};
    WfConstraint constraint = {WF_CONSTRAINT_PREDICTIVE, 0, 2.0 / 3, FALSE};
    double rates[2];

    wf_bayes_solve(evidence, 2, &constraint, 1, rates);
    g_assert_true(constraint.held);
    g_assert_cmpfloat_with_epsilon(rates[0], 0.5, NEAR);
    g_assert_cmpfloat_with_epsilon(rates[1], 0.25, NEAR);
}

static void test_constraints_already_met_change_nothing(void)
{
    WfBayesEvidence evidence[] = {{10, 9}, {20, 1}, {5, 1}};
    WfConstraint constraints[] = {{WF_CONSTRAINT_COMMONER, 0, 0.6, FALSE},
                                  {WF_CONSTRAINT_PREDICTIVE, 0, 0.8, FALSE}};
    double rates[3];

    wf_bayes_solve(evidence, 3, constraints, 2, rates);
    g_assert_true(constraints[0].held && constraints[1].held);
    for (guint k = 0; k < 3; k++)
        g_assert_cmpfloat_with_epsilon(rates[k], evidence[k].hits / evidence[k].mass, 1e-9);
}

static double predictiveness(const WfBayesEvidence *evidence, guint folders, const double *rates,
                             guint folder)
{
    double hits = 0;

    for (guint k = 0; k < folders; k++)
        hits += evidence[k].mass * rates[k];
    return evidence[folder].mass * rates[folder] / hits;
}

static double lead(const WfBayesEvidence *evidence, guint folders, const double *rates,
                   guint folder)
{
    return rates[folder] * (1 - exp(-wf_bayes_solved_weight(evidence, folders, rates, folder)));
}

static void test_a_contradiction_is_marked_and_the_rest_hold(void)
{
    WfBayesEvidence evidence[] = {{10, 2}, {10, 2}, {80, 2}};
    WfConstraint constraints[] = {
        {WF_CONSTRAINT_PREDICTIVE, 0, 0.55, FALSE},
        {WF_CONSTRAINT_PREDICTIVE, 1, 0.55, FALSE}, /* two majorities */
        {WF_CONSTRAINT_PREDICTIVE, 2, 1.1, FALSE},  /* more than certain */
        {WF_CONSTRAINT_COMMONER, 1, 0.4, FALSE},
    };
    double rates[3];

    wf_bayes_solve(evidence, 3, constraints, G_N_ELEMENTS(constraints), rates);
    g_assert_true(constraints[0].held && constraints[3].held);
    g_assert_false(constraints[1].held || constraints[2].held);
    g_assert_cmpfloat(predictiveness(evidence, 3, rates, 0), >, 0.55);
    g_assert_cmpfloat(lead(evidence, 3, rates, 1), >, 0.4);
}

/* From empty folders to huge ones, and from a word never seen to one that is everywhere. */
static void random_evidence(GRand *random, WfBayesEvidence *evidence, guint folders)
{
    WfBayesCount examples[MANY_FOLDERS];
    WfBayesCount having[MANY_FOLDERS];
    WfBayesCount overall = {0};
    double largest = g_rand_double_range(random, 1, 10);
    double commonness = pow(g_rand_double(random), 4);

    for (guint k = 0; k < folders; k++) {
        examples[k].inside = (guint32)expm1(g_rand_double_range(random, 0, largest));
        having[k].inside = (guint32)(examples[k].inside * commonness * g_rand_double(random));
        overall.overall += examples[k].inside;
        overall.inside += having[k].inside;
    }
    for (guint k = 0; k < folders; k++) {
        WfBayesFolder folder = {{examples[k].inside, overall.overall}, folders};

        having[k].overall = overall.inside;
        evidence[k] = (WfBayesEvidence){wf_bayes_mass(folder), wf_bayes_hits(folder, having[k])};
    }
}

static void test_one_keyword_always_meets_its_constraints_and_no_more(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (guint trial = 0; trial < 10 * TRIALS; trial++) {
        guint folders = g_rand_int_range(random, 2, MANY_FOLDERS + 1);
        double delta = g_rand_double_range(random, 0, 0.9);
        double rival = 1 - pow(10, g_rand_double_range(random, -8, -0.1));
        WfConstraint constraints[] = {{WF_CONSTRAINT_COMMONER, 0, delta, FALSE},
                                      {WF_CONSTRAINT_PREDICTIVE, 0, rival, FALSE}};
        WfBayesEvidence evidence[MANY_FOLDERS] = {0};
        double rates[MANY_FOLDERS];

        random_evidence(random, evidence, folders);
        wf_bayes_solve(evidence, folders, constraints, 2, rates);

        double least_slack = MIN(lead(evidence, folders, rates, 0) - delta,
                                 predictiveness(evidence, folders, rates, 0) - rival);

        g_assert_true(constraints[0].held && constraints[1].held);
        g_assert_cmpfloat(least_slack, >, 0);
        if (fabs(rates[0] - evidence[0].hits / evidence[0].mass) > 1e-9)
            g_assert_cmpfloat(least_slack, <, NEAR);
    }
}

static void test_constraints_that_can_hold_together_all_do(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (guint trial = 0; trial < TRIALS; trial++) {
        guint folders = g_rand_int_range(random, FOLDERS, MANY_FOLDERS + 1);
        WfBayesEvidence evidence[MANY_FOLDERS] = {0};
        WfConstraint constraints[2 * FOLDERS];
        double possible[MANY_FOLDERS] = {0};
        double rates[MANY_FOLDERS];

        random_evidence(random, evidence, folders);
        for (guint k = 0; k < folders; k++)
            possible[k] = g_rand_double_range(random, 0.5, 0.99) * (k < FOLDERS ? 1 : 0.01);
        for (guint k = 0; k < FOLDERS; k++) {
            constraints[k] = (WfConstraint){WF_CONSTRAINT_COMMONER, k,
                                            lead(evidence, folders, possible, k) - 0.01, FALSE};
            constraints[FOLDERS + k] =
                (WfConstraint){WF_CONSTRAINT_PREDICTIVE, k,
                               0.9 * predictiveness(evidence, folders, possible, k), FALSE};
        }
        wf_bayes_solve(evidence, folders, constraints, 2 * FOLDERS, rates);
        for (guint k = 0; k < FOLDERS; k++) {
            g_assert_true(constraints[k].held && constraints[FOLDERS + k].held);
            g_assert_cmpfloat(lead(evidence, folders, rates, k), >, constraints[k].bound);
            g_assert_cmpfloat(predictiveness(evidence, folders, rates, k), >,
                              constraints[FOLDERS + k].bound);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bayes/weight-is-the-log-ratio-of-rates",
                    test_weight_is_the_log_ratio_of_rates);
    g_test_add_func("/bayes/influence-equals-leaving-the-example-out",
                    test_influence_equals_leaving_the_example_out);
    g_test_add_func("/bayes/type-2-worked-by-hand", test_type_2_worked_by_hand);
    g_test_add_func("/bayes/type-3-worked-by-hand", test_type_3_worked_by_hand);
    g_test_add_func("/bayes/constraints-already-met-change-nothing",
                    test_constraints_already_met_change_nothing);
    g_test_add_func("/bayes/a-contradiction-is-marked-and-the-rest-hold",
                    test_a_contradiction_is_marked_and_the_rest_hold);
    g_test_add_func("/bayes/one-keyword-always-meets-its-constraints-and-no-more",
                    test_one_keyword_always_meets_its_constraints_and_no_more);
    g_test_add_func("/bayes/constraints-that-can-hold-together-all-do",
                    test_constraints_that_can_hold_together_all_do);
    return g_test_run();
}
