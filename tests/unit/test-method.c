/* What every method promises, and what keywords do to bayes, on models that are stored nowhere. */
#include "learner/method/bayes-constraints.h"
#include "learner/method/bayes-method.h"

#include <math.h>

enum {
    FOLDERS = 3,
    EXAMPLES = 60,
    WORDS = 30,
    UNSEEN_WORD = 99,
};

static const double EXACT = 1e-9;

static guint64 word(guint number)
{
    return wf_feature_key(WF_FEATURE_WORD, wf_hash(0, &number, sizeof number));
}

/* Message number `n` belongs in folder n % FOLDERS, and has the word of that number. */
static GArray *features_of(guint n)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(n);
    GArray *features = g_array_new(FALSE, FALSE, sizeof(WfFeature));
    for (guint w = 0; w < WORDS; w++) {
        WfFeature feature = {.key = word(w), .strength = 1};
        if (w < FOLDERS ? w == n % FOLDERS : g_rand_int_range(random, 0, 3) == 0)
            g_array_append_val(features, feature);
    }
    return features;
}

static WfPrediction *consider(WfModel *model, const GArray *features)
{
    return wf_model_consider(model, features, &(WfFilingKeys){0}, FALSE, FOLDERS);
}

static WfModel *model_of(WfTxn *txn, const WfMethod *method)
{
    WfModel *model = wf_model_load(txn);
    wf_model_reset(model, 0, "none", method);
    for (guint n = 0; n < EXAMPLES; n++) {
        g_autoptr(GArray) features = features_of(n);
        g_autoptr(WfPrediction) prediction = consider(model, features);
        WfExample example = {.id = {{n}}, .label = {n % FOLDERS, WF_BASIS_TAUGHT, 0, WF_NO_FOLDER}};
        wf_model_learn(model, &example, prediction);
    }
    wf_model_refresh(model, WF_REFRESH_IF_CHANGED);
    return model;
}

static void test_shares_add_up_to_the_score(gconstpointer method)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(NULL, WF_TXN_READ, NULL);
    g_autoptr(WfModel) model = model_of(txn, method);
    for (guint n = EXAMPLES; n < 2 * EXAMPLES; n++) {
        g_autoptr(GArray) features = features_of(n);
        g_autoptr(WfPrediction) prediction = consider(model, features);
        for (guint32 folder = 0; folder < FOLDERS; folder++) {
            double sum = wf_model_base(model, prediction, folder);
            for (guint i = 0; i < features->len; i++)
                sum += wf_model_share(model, prediction, i, folder);
            g_assert_cmpfloat_with_epsilon(sum, prediction->scores[folder], EXACT);
        }
        g_assert_cmpuint(prediction->guess, ==, n % FOLDERS);
    }
}

/* For the example numbered `without`, by really taking it out. */
static double fall_without(const WfMethod *method, const GArray *features, guint32 folder,
                           guint8 without)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(NULL, WF_TXN_READ, NULL);
    g_autoptr(WfModel) model = model_of(txn, method);
    g_autoptr(WfPrediction) prediction = consider(model, features);
    g_autoptr(WfLesson) lesson = wf_lesson_get(txn, &(WfId){{without}});
    double score = prediction->scores[folder];
    wf_model_unlearn(model, lesson);
    /* With the same vector: how rare a word is describes the message, not the model. */
    wf_model_score(model, prediction);
    return score - prediction->scores[folder];
}

static void test_the_most_influential_is_as_brute_force_finds(gconstpointer method)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(NULL, WF_TXN_READ, NULL);
    g_autoptr(WfModel) model = model_of(txn, method);
    g_autoptr(GArray) features = features_of(EXAMPLES + 1);
    g_autoptr(WfPrediction) prediction = consider(model, features);
    double fall = 0;
    g_autoptr(WfLesson) lesson =
        wf_model_most_influential(model, prediction, prediction->guess, &fall);

    g_assert_cmpfloat(fall, >, 0);
    for (guint n = 0; n < EXAMPLES; n++) {
        double real = fall_without(method, features, prediction->guess, n);
        g_assert_cmpfloat(real, <, fall + EXACT);
        if (n == lesson->head.id.bytes[0])
            g_assert_cmpfloat_with_epsilon(real, fall, EXACT);
    }
}

static WfCorrection correction_for(WfModel *model, const WfWish *wishes, guint count,
                                   guint32 folder)
{
    g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(WfWish));
    wf_bayes_constrain(model, g_array_append_vals(array, wishes, count), FOLDERS);
    g_autoptr(GArray) corrections = wf_bayes_corrections(model->txn, wishes[0].key);
    g_assert_cmpuint(corrections->len, ==, FOLDERS);
    return g_array_index(corrections, WfCorrection, folder);
}

static void test_a_greater_delta_gives_a_greater_weight(void)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(NULL, WF_TXN_READ, NULL);
    g_autoptr(WfModel) model = model_of(txn, &wf_method_bayes);
    WfWish soft = {.key = word(WORDS - 1), .folder = 1, .delta = 0.4};
    WfWish hard = {.key = word(WORDS - 1), .folder = 1, .delta = 0.8};

    g_assert_cmpfloat(correction_for(model, &soft, 1, 1).change, >, 0);
    g_assert_cmpfloat(correction_for(model, &hard, 1, 1).change, >,
                      correction_for(model, &soft, 1, 1).change);
}

static void test_a_keyword_just_outweighs_the_folders_best_word(void)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(NULL, WF_TXN_READ, NULL);
    g_autoptr(WfModel) model = model_of(txn, &wf_method_bayes);
    WfWish wish = {.key = word(UNSEEN_WORD), .folder = 1, .rivalled = TRUE};
    double best = wf_bayes_weight(wf_bayes_folder(model, 1, FOLDERS),
                                  wf_bayes_having(wf_weights_row(model->weights, txn, word(1)), 1));
    WfCorrection correction = correction_for(model, &wish, 1, 1);

    g_assert_cmpuint(correction.unmet, ==, WF_UNMET_NONE);
    g_assert_cmpfloat(correction.change, >, best);
    g_assert_cmpfloat(correction.change, <, best + 0.01);
}

static void test_one_word_cannot_be_the_best_of_two_folders(void)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(NULL, WF_TXN_READ, NULL);
    g_autoptr(WfModel) model = model_of(txn, &wf_method_bayes);
    WfWish wishes[] = {{.key = word(UNSEEN_WORD), .folder = 1, .delta = 0.2, .rivalled = TRUE},
                       {.key = word(UNSEEN_WORD), .folder = 2, .delta = 0.2, .rivalled = TRUE}};

    for (guint32 folder = 1; folder <= 2; folder++) {
        WfCorrection correction = correction_for(model, wishes, 2, folder);
        g_assert_cmpuint(correction.unmet, ==, WF_UNMET_TYPE_3);
        g_assert_cmpfloat(correction.change, >, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const WfMethod *const *method = wf_methods(); *method; method++) {
        g_autofree char *shares =
            g_strdup_printf("/method/%s/shares-add-up-to-the-score", (*method)->name);
        g_autofree char *influence = g_strdup_printf(
            "/method/%s/the-most-influential-is-as-brute-force-finds", (*method)->name);
        g_test_add_data_func(shares, *method, test_shares_add_up_to_the_score);
        g_test_add_data_func(influence, *method, test_the_most_influential_is_as_brute_force_finds);
    }
    g_test_add_func("/method/bayes/a-greater-delta-gives-a-greater-weight",
                    test_a_greater_delta_gives_a_greater_weight);
    g_test_add_func("/method/bayes/a-keyword-just-outweighs-the-folders-best-word",
                    test_a_keyword_just_outweighs_the_folders_best_word);
    g_test_add_func("/method/bayes/one-word-cannot-be-the-best-of-two-folders",
                    test_one_word_cannot_be_the_best_of_two_folders);
    return g_test_run();
}
