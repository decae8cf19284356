#include "learner/method/learned-rules.h"

#include "learner/text/term.h"

/* Rules are sought in this many of the newest examples, which takes a few hundredths of a second
 * for one folder. */
#define PATTERN_EXAMPLES 2500

/* An adopted rule beats everything else, so it must have a good record. */
#define SUGGEST_LEAST_RIGHT 3
#define SUGGEST_LEAST_PRECISION 0.9

static char *people_of(const WfDigest *digest)
{
    g_autoptr(GString) people = g_string_new(digest->from);
    for (char **person = digest->recipients; *person; person++)
        if (!g_str_equal(*person, digest->from))
            g_string_append_printf(people, "%s%s", people->len > 0 ? "," : "", *person);
    return g_strdup(people->str);
}

char *wf_feature_term(const WfFeature *feature, const WfDigest *digest)
{
    static const char *const fields[] = {
        [WF_FEATURE_WORD] = "",
        [WF_FEATURE_SUBJECT_WORD] = "subject:",
        [WF_FEATURE_SENDER] = "from:",
        [WF_FEATURE_DOMAIN] = "from:",
        [WF_FEATURE_RECIPIENT] = "to:",
        [WF_FEATURE_PEOPLE] = "people:",
        [WF_FEATURE_LIST] = "list:",
        [WF_FEATURE_LINK] = "url:",
        [WF_FEATURE_ATTACHMENT] = "attachment:",
    };
    WfFeatureKind kind = wf_feature_kind(feature->key);
    if (kind == WF_FEATURE_MARK) {
        g_autofree char *mark = g_ascii_strdown(feature->span.text, feature->span.length);
        GString *term = g_string_new(mark);
        g_string_replace(term, ": ", "=", 1);
        return g_string_free(g_string_prepend(term, "header:"), FALSE);
    }
    g_autofree char *value = kind == WF_FEATURE_PEOPLE
                                 ? people_of(digest)
                                 : g_utf8_strdown(feature->span.text, feature->span.length);
    g_autofree char *quoted = wf_term_quote(value);
    return g_strconcat(fields[kind], quoted, NULL);
}

/* Finds the terms for keys in the examples that have them. */
typedef struct {
    WfTxn *txn;
    WfLanguage *language;
    GHashTable *wanted; /* keys that have no term yet; they point into the rules */
    GHashTable *terms;  /* by those same keys */
} Speller;

static gboolean has_wanted_key(const Speller *speller, const WfLesson *lesson)
{
    for (guint i = 0; i < lesson->count; i++)
        if (g_hash_table_contains(speller->wanted, &lesson->keys[i]))
            return TRUE;
    return FALSE;
}

static void spell_from(Speller *speller, const WfId *id)
{
    g_autoptr(WfDigest) digest = wf_digest_get(speller->txn, id);
    if (!digest)
        return;
    g_autoptr(WfDocument) document = wf_document_new(digest, speller->language);
    g_autoptr(GArray) features = wf_features_extract(document);
    for (guint i = 0; i < features->len; i++) {
        const WfFeature *feature = &g_array_index(features, WfFeature, i);
        void *key = NULL;
        if (g_hash_table_steal_extended(speller->wanted, &feature->key, &key, NULL))
            g_hash_table_insert(speller->terms, key, wf_feature_term(feature, digest));
    }
}

static GHashTable *spell_conditions(WfTxn *txn, WfLanguage *language, const GPtrArray *rules)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint r = 0; r < rules->len; r++) {
        const GArray *conditions = ((WfRipperRule *)g_ptr_array_index(rules, r))->conditions;
        for (guint i = 0; i < conditions->len; i++)
            g_hash_table_add(wanted, &g_array_index(conditions, WfRipperCondition, i).key);
    }

    Speller speller = {txn, language, wanted,
                       g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free)};
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_LESSONS);
    WfLesson *lesson;
    while (g_hash_table_size(wanted) > 0 && (lesson = wf_lesson_next(txn, cursor))) {
        if (has_wanted_key(&speller, lesson))
            spell_from(&speller, &lesson->head.id);
        wf_lesson_free(lesson);
    }
    return speller.terms;
}

/* The rule's terms: first those that it asks for, then those that it rules out. NULL if the
 * spelling of one of them can no longer be found in any example. */
static GStrv terms_of(const WfRipperRule *rule, GHashTable *spellings)
{
    g_autoptr(GStrvBuilder) terms = g_strv_builder_new();
    for (gboolean absent = FALSE; absent <= TRUE; absent++) {
        for (guint i = 0; i < rule->conditions->len; i++) {
            WfRipperCondition condition = g_array_index(rule->conditions, WfRipperCondition, i);
            const char *spelling = g_hash_table_lookup(spellings, &condition.key);
            if (!spelling)
                return NULL;
            g_autofree char *term = g_strconcat(absent ? "not:" : "", spelling, NULL);
            if (condition.absent == absent)
                g_strv_builder_add(terms, term);
        }
    }
    return g_strv_builder_end(terms);
}

static gboolean is_safe_to_adopt(const WfRipperRule *rule)
{
    return rule->right >= SUGGEST_LEAST_RIGHT &&
           rule->right >= SUGGEST_LEAST_PRECISION * rule->fired;
}

static void learned_rule_free(gpointer rule)
{
    g_strfreev(((WfLearnedRule *)rule)->terms);
    g_free(rule);
}

/* Spells out the rules as terms. The first `met` of them are marked as met by the message. */
static GPtrArray *spell_rules(WfTxn *txn, WfLanguage *language, const GPtrArray *rules, guint met)
{
    g_autoptr(GHashTable) spellings = spell_conditions(txn, language, rules);
    GPtrArray *spelled = g_ptr_array_new_with_free_func(learned_rule_free);
    for (guint i = 0; i < rules->len; i++) {
        const WfRipperRule *rule = g_ptr_array_index(rules, i);
        WfLearnedRule learned = {rule->folder, terms_of(rule, spellings), rule->fired, rule->right,
                                 i < met,      is_safe_to_adopt(rule)};
        if (learned.terms)
            g_ptr_array_add(spelled, g_memdup2(&learned, sizeof learned));
    }
    return spelled;
}

GPtrArray *wf_learned_rules(const WfModel *model, WfLanguage *language, guint32 folder,
                            const WfPrediction *prediction)
{
    g_autoptr(GPtrArray) all = model->rulebook
                                   ? g_ptr_array_ref(model->rulebook->rules)
                                   : wf_rules_learn_apart(model->txn, folder, PATTERN_EXAMPLES);
    g_auto(WfRipperExample) message =
        prediction ? wf_ripper_example_of(prediction->vector) : (WfRipperExample){0};
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    guint met = 0;
    for (guint i = 0; i < all->len; i++) {
        WfRipperRule *rule = g_ptr_array_index(all, i);
        if (rule->folder != folder)
            continue;
        if (wf_ripper_rule_is_met(rule, &message))
            g_ptr_array_insert(rules, (int)met++, rule);
        else
            g_ptr_array_add(rules, rule);
    }
    return spell_rules(model->txn, language, rules, met);
}

static int files_most_first(const void *a, const void *b)
{
    guint one = (*(WfRipperRule *const *)a)->right;
    guint other = (*(WfRipperRule *const *)b)->right;
    return (one < other) - (one > other);
}

GPtrArray *wf_suggested_rules(const WfModel *model, WfLanguage *language, guint32 folder)
{
    gboolean of_all = folder == WF_NO_FOLDER;
    g_autoptr(GPtrArray) all = wf_rules_learn_apart(
        model->txn, of_all ? WF_RIPPER_EACH_FOLDER : folder, WF_RULEBOOK_EXAMPLES);
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        WfRipperRule *rule = g_ptr_array_index(all, i);
        if (is_safe_to_adopt(rule) && !(of_all && rule->folder == WF_INBOX_ID))
            g_ptr_array_add(rules, rule);
    }
    g_ptr_array_sort(rules, files_most_first);
    return spell_rules(model->txn, language, rules, 0);
}
