/* What keywords do to scores and confidence, on a mailbox that is stored nowhere. */
#include "learner/core/intake.h"
#include "learner/core/targets.h"
#include "learner/core/training.h"

#include <math.h>

enum {
    GARDEN = 1,
    TRAVEL,
    EMPTY,
    EXAMPLES = 40
};

static const double EXACT = 1e-9;
static const char TEXT[] = "tomato compost ferry weekend, kind regards from a kind neighbour";

typedef struct {
    WfSettings *settings;
    WfSnapshot *snapshot;
    WfDigest *digest;
} Fixture;

static WfDigest *digest_of(guint8 number, const char *text)
{
    WfDigest *digest = wf_digest_new();
    digest->id.bytes[0] = number;
    digest->arrived = number + 1;
    g_free(digest->text);
    digest->text = g_strdup(text);
    g_free(digest->from);
    digest->from = g_strdup(number % 2 ? "agent@example.com" : "ana@example.net");
    return digest;
}

static void set_up(Fixture *fixture, gconstpointer method)
{
    static const char *const texts[] = {"tomato compost kind regards", "ferry passport weekend",
                                        "tomato mulch weekend", "hotel ferry"};
    fixture->settings = wf_settings_load("/dev/null", "/nonexistent", NULL);
    WfSnapshot *snapshot = fixture->snapshot = wf_snapshot_blank(fixture->settings, NULL);
    g_assert_true(wf_option_set(snapshot->txn, "method", method, NULL));
    g_assert_true(wf_snapshot_reload(snapshot, NULL));
    WfFolder *folders[] = {wf_target_ensure(snapshot, "Garden", NULL),
                           wf_target_ensure(snapshot, "Travel", NULL),
                           wf_target_ensure(snapshot, "Empty", NULL)};
    for (guint n = 0; n < EXAMPLES; n++) {
        g_autoptr(WfDigest) digest = digest_of(n, texts[n % G_N_ELEMENTS(texts)]);
        g_autoptr(WfExample) example = wf_intake_message(snapshot, digest, 0, NULL);
        wf_intake_label(snapshot, example, folders[n % 2], WF_BASIS_TAUGHT);
    }
    g_assert_true(wf_training_catch_up(snapshot, NULL));
    fixture->digest = digest_of(2 * EXAMPLES, TEXT);
}

static void tear_down(Fixture *fixture, G_GNUC_UNUSED gconstpointer method)
{
    wf_digest_free(fixture->digest);
    wf_snapshot_free(fixture->snapshot);
    wf_settings_free(fixture->settings);
}

static void advise(Fixture *fixture, guint32 folder, WfEmphasis emphasis, const char *term)
{
    char *terms[] = {(char *)term, NULL};
    WfUserRuleRecord record = {folder, emphasis, NULL, terms};
    g_assert_true(
        wf_user_rule_record_append(fixture->snapshot->txn, WF_TABLE_KEYWORDS, &record, NULL));
    g_assert_true(wf_user_rules_reload(fixture->snapshot, NULL));
    g_assert_true(wf_training_catch_up(fixture->snapshot, NULL));
}

static void ignore(Fixture *fixture, const char *term)
{
    advise(fixture, WF_NO_FOLDER, WF_EMPHASIS_IGNORED, term);
}

static WfDecision *decide(Fixture *fixture)
{
    return wf_decide(fixture->snapshot, fixture->digest, WF_DECIDE_AS_NEW);
}

static double score(Fixture *fixture, guint32 folder)
{
    g_autoptr(WfDecision) decision = decide(fixture);
    return decision->prediction->scores[folder];
}

/* Of the feature of this kind that the message spells so. */
static double share_of(Fixture *fixture, WfFeatureKind kind, const char *text, guint32 folder)
{
    g_autoptr(WfDecision) decision = decide(fixture);
    for (guint i = 0; i < decision->features->len; i++) {
        const WfFeature *feature = &g_array_index(decision->features, WfFeature, i);
        if (wf_feature_kind(feature->key) == kind && g_str_has_prefix(feature->span.text, text))
            return wf_decision_share(fixture->snapshot->model, decision, i, folder);
    }
    g_assert_not_reached();
}

static double share(Fixture *fixture, const char *word, guint32 folder)
{
    return share_of(fixture, WF_FEATURE_WORD, word, folder);
}

static void test_parts_add_up_to_the_score(Fixture *fixture, G_GNUC_UNUSED gconstpointer method)
{
    advise(fixture, GARDEN, WF_EMPHASIS_WEAKER, "tomato");
    advise(fixture, GARDEN, WF_EMPHASIS_WEAKEST, "tomato compost");
    advise(fixture, GARDEN, WF_EMPHASIS_STRONG, "neighbour");
    advise(fixture, GARDEN, WF_EMPHASIS_NORMAL, "from:example.net");
    advise(fixture, TRAVEL, WF_EMPHASIS_AGAINST, "ferry");
    advise(fixture, EMPTY, WF_EMPHASIS_NORMAL, "kind regards");
    ignore(fixture, "weekend");

    const WfModel *model = fixture->snapshot->model;
    g_autoptr(WfDecision) decision = decide(fixture);
    for (guint32 folder = GARDEN; folder <= EMPTY; folder++) {
        double sum = wf_model_base(model, decision->prediction, folder) +
                     wf_keyword_scores_bonus(&decision->keyword_scores, folder);
        for (guint i = 0; i < decision->features->len; i++)
            sum += wf_decision_share(model, decision, i, folder);
        g_assert_cmpfloat_with_epsilon(sum, decision->prediction->scores[folder], EXACT);
    }
}

static void test_ignoring_takes_off_its_share(Fixture *fixture, G_GNUC_UNUSED gconstpointer method)
{
    double before = score(fixture, GARDEN);
    double tomato = share(fixture, "tomato", GARDEN);
    g_assert_cmpfloat(tomato, >, 0);
    ignore(fixture, "Tomatoes");
    g_assert_cmpfloat_with_epsilon(score(fixture, GARDEN), before - tomato, EXACT);
}

static void test_a_phrase_spares_its_words_elsewhere(Fixture *fixture,
                                                     G_GNUC_UNUSED gconstpointer method)
{
    g_assert_cmpfloat(share(fixture, "regards", GARDEN), >, 0);
    ignore(fixture, "kind regards");
    g_assert_cmpfloat(share(fixture, "regards", GARDEN), ==, 0);
    g_assert_cmpfloat(share(fixture, "kind", GARDEN), >, 0);
}

static void test_a_domain_is_not_its_sender(Fixture *fixture, G_GNUC_UNUSED gconstpointer method)
{
    ignore(fixture, "from:example.net");
    g_assert_cmpfloat(share_of(fixture, WF_FEATURE_DOMAIN, "example.net", GARDEN), ==, 0);
    g_assert_cmpfloat(share_of(fixture, WF_FEATURE_SENDER, "ana@", GARDEN), >, 0);
    ignore(fixture, "from:ana@example.net");
    g_assert_cmpfloat(share_of(fixture, WF_FEATURE_SENDER, "ana@", GARDEN), ==, 0);
}

static void test_weaker_and_against(Fixture *fixture, G_GNUC_UNUSED gconstpointer method)
{
    double expected = score(fixture, GARDEN) - share(fixture, "tomato", GARDEN) / 2 -
                      share(fixture, "compost", GARDEN) - 0.1;
    double travel = score(fixture, TRAVEL);
    advise(fixture, GARDEN, WF_EMPHASIS_WEAKER, "tomato");
    advise(fixture, GARDEN, WF_EMPHASIS_AGAINST, "compost");
    /* This one counts against the garden already, so less of it would raise the score. */
    g_assert_cmpfloat(share(fixture, "ferry", GARDEN), <, 0);
    advise(fixture, GARDEN, WF_EMPHASIS_WEAKER, "ferry");
    g_assert_cmpfloat_with_epsilon(score(fixture, GARDEN), expected, EXACT);
    g_assert_cmpfloat_with_epsilon(score(fixture, TRAVEL), travel, EXACT);
}

static void test_bonus_grows_as_a_root(Fixture *fixture, G_GNUC_UNUSED gconstpointer method)
{
    double before = score(fixture, TRAVEL);
    advise(fixture, TRAVEL, WF_EMPHASIS_NORMAL, "kind");
    g_assert_cmpfloat_with_epsilon(score(fixture, TRAVEL), before + 0.1, EXACT);
    advise(fixture, TRAVEL, WF_EMPHASIS_NORMAL, "from a");
    advise(fixture, TRAVEL, WF_EMPHASIS_NORMAL, "absent");
    g_assert_cmpfloat_with_epsilon(score(fixture, TRAVEL), before + 0.1 * sqrt(2), EXACT);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path, *method;
        void (*test)(Fixture *, gconstpointer);
    } tests[] = {
        {"/steering/parts-add-up-to-the-score/linear", "linear", test_parts_add_up_to_the_score},
        {"/steering/parts-add-up-to-the-score/bayes", "bayes", test_parts_add_up_to_the_score},
        {"/steering/parts-add-up-to-the-score/ripper", "ripper", test_parts_add_up_to_the_score},
        {"/steering/ignoring-takes-off-its-share/linear", "linear",
         test_ignoring_takes_off_its_share},
        {"/steering/ignoring-takes-off-its-share/bayes", "bayes",
         test_ignoring_takes_off_its_share},
        {"/steering/a-phrase-spares-its-words-elsewhere", "linear",
         test_a_phrase_spares_its_words_elsewhere},
        {"/steering/a-domain-is-not-its-sender", "linear", test_a_domain_is_not_its_sender},
        {"/steering/weaker-halves-and-against-removes", "linear", test_weaker_and_against},
        {"/steering/bonus-grows-as-a-root", "linear", test_bonus_grows_as_a_root},
    };
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add(tests[i].path, Fixture, tests[i].method, set_up, tests[i].test, tear_down);
    return g_test_run();
}
