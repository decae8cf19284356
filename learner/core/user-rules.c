#include "learner/core/user-rules.h"

#include "learner/error.h"
#include "learner/image/models.h"
#include "learner/image/records.h"

static void clear_keyword(void *keyword)
{
    wf_term_free(((WfKeyword *)keyword)->term);
}

static void clear_rule(void *rule)
{
    g_ptr_array_unref(((WfRule *)rule)->terms);
}

GArray *wf_rules_new(void)
{
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(WfRule));
    g_array_set_clear_func(rules, clear_rule);
    return rules;
}

static WfUserRules *user_rules_new(void)
{
    WfUserRules *user_rules = g_new(WfUserRules, 1);
    *user_rules = (WfUserRules){g_array_new(FALSE, FALSE, sizeof(WfKeyword)), wf_rules_new(),
                                wf_groups_new(), NULL};
    g_array_set_clear_func(user_rules->keywords, clear_keyword);
    return user_rules;
}

void wf_user_rules_free(WfUserRules *user_rules)
{
    if (!user_rules)
        return;
    g_array_unref(user_rules->keywords);
    g_array_unref(user_rules->rules);
    wf_term_free(user_rules->urgent);
    wf_groups_free(user_rules->groups);
    g_free(user_rules);
}

gboolean wf_terms_have(const GPtrArray *terms, const WfTerm *term)
{
    for (guint i = 0; i < terms->len; i++)
        if (wf_term_equal(g_ptr_array_index(terms, i), term))
            return TRUE;
    return FALSE;
}

GStrv wf_terms_texts(const GPtrArray *terms)
{
    GStrv texts = g_new0(char *, terms->len + 1);
    for (guint i = 0; i < terms->len; i++)
        texts[i] = g_strdup(wf_term_text(g_ptr_array_index(terms, i)));
    return texts;
}

static GPtrArray *parse_terms(char **texts, WfLanguage *language, const WfGroups *groups,
                              GError **error)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new_with_free_func((GDestroyNotify)wf_term_free);
    for (; *texts; texts++) {
        g_autoptr(WfTerm) term = wf_term_parse(*texts, language, groups, error);
        if (!term)
            return NULL;
        if (!wf_terms_have(terms, term))
            g_ptr_array_add(terms, g_steal_pointer(&term));
    }
    return g_steal_pointer(&terms);
}

GPtrArray *wf_user_rules_parse(WfSnapshot *snapshot, char **texts, GError **error)
{
    guint count = g_strv_length(texts);
    if (count == 0 || count > WF_TERM_PARTS_MAX) {
        wf_fail(error, WF_ERROR_USAGE, "give from 1 to %d terms", WF_TERM_PARTS_MAX);
        return NULL;
    }
    return parse_terms(texts, snapshot->language, wf_snapshot_user_rules(snapshot)->groups, error);
}

/* Unquoted, `invoice not paid` would ask for all three words: the opposite of what was meant. */
static gboolean check_for_operators(char **texts, GError **error)
{
    static const struct {
        const char *word, *advice;
    } operators[] = {
        {"and", "to ask for both, write 'this + that'"},
        {"not", "to rule a word out, write not:word"},
        {"or", "give each choice as a keyword or rule of its own, or make a group of them"},
    };
    for (char **text = texts; *text && text[1]; text++)
        for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
            if (g_ascii_strcasecmp(*text, operators[i].word) == 0)
                return wf_fail(error, WF_ERROR_USAGE,
                               "%s does not join terms; %s (the word itself is '\"%s\"')", *text,
                               operators[i].advice, *text);
    return TRUE;
}

GPtrArray *wf_user_rules_parse_new(WfSnapshot *snapshot, char **texts, GError **error)
{
    if (!check_for_operators(texts, error))
        return NULL;
    g_autoptr(GPtrArray) terms = wf_user_rules_parse(snapshot, texts, error);
    for (guint i = 0; terms && i < terms->len; i++) {
        for (const char *const *name = wf_term_concepts(terms->pdata[i]); *name; name++) {
            g_autoptr(WfTeaching) teaching = wf_teaching_find(snapshot->txn, *name, error);
            if (!teaching)
                return NULL;
        }
    }
    return g_steal_pointer(&terms);
}

guint wf_keywords_count_ignored(const GArray *keywords)
{
    guint count = 0;
    for (guint i = 0; i < keywords->len; i++)
        count += g_array_index(keywords, WfKeyword, i).emphasis == WF_EMPHASIS_IGNORED;
    return count;
}

static gboolean add_group(G_GNUC_UNUSED WfSnapshot *snapshot, WfUserRules *user_rules,
                          const WfUserRuleRecord *record, G_GNUC_UNUSED GError **error)
{
    wf_groups_set(user_rules->groups, record->name, (const char *const *)record->terms);
    return TRUE;
}

static gboolean add_keyword(WfSnapshot *snapshot, WfUserRules *user_rules,
                            const WfUserRuleRecord *record, GError **error)
{
    gboolean placed = record->emphasis == WF_EMPHASIS_IGNORED
                          ? record->folder == WF_NO_FOLDER
                          : wf_folders_get(snapshot->folders, record->folder) != NULL;
    if (!placed || record->emphasis >= WF_EMPHASES || !record->terms[0])
        return wf_fail(error, WF_ERROR_DATA, "a keyword needs a folder, unless it is ignored");
    WfKeyword keyword = {
        record->folder, record->emphasis,
        wf_term_parse(record->terms[0], snapshot->language, user_rules->groups, error)};
    if (keyword.term)
        g_array_append_val(user_rules->keywords, keyword);
    return keyword.term != NULL;
}

static gboolean add_rule(WfSnapshot *snapshot, WfUserRules *user_rules,
                         const WfUserRuleRecord *record, GError **error)
{
    guint count = g_strv_length(record->terms);
    if (!wf_folders_get(snapshot->folders, record->folder) || count == 0 ||
        count > WF_RULE_TERMS_MAX)
        return wf_fail(error, WF_ERROR_USAGE, "a rule takes a folder and from 1 to %d terms",
                       WF_RULE_TERMS_MAX);
    WfRule rule = {record->folder,
                   parse_terms(record->terms, snapshot->language, user_rules->groups, error)};
    if (rule.terms)
        g_array_append_val(user_rules->rules, rule);
    return rule.terms != NULL;
}

static WfUserRules *load(WfSnapshot *snapshot, GError **error)
{
    static const struct {
        WfTable table;
        gboolean (*add)(WfSnapshot *, WfUserRules *, const WfUserRuleRecord *, GError **);
    } kinds[] = {
        {WF_TABLE_GROUPS, add_group},
        {WF_TABLE_KEYWORDS, add_keyword},
        {WF_TABLE_RULES, add_rule},
    };
    g_autoptr(WfUserRules) user_rules = user_rules_new();
    wf_groups_set_urgent_words(user_rules->groups, snapshot->settings->urgent_phrases);
    for (guint k = 0; k < G_N_ELEMENTS(kinds); k++) {
        g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, kinds[k].table);
        for (guint i = 0; i < records->len; i++)
            if (!kinds[k].add(snapshot, user_rules, &g_array_index(records, WfUserRuleRecord, i),
                              error))
                return NULL;
    }
    user_rules->urgent = wf_term_parse("is:urgent", snapshot->language, user_rules->groups, error);
    return user_rules->urgent ? g_steal_pointer(&user_rules) : NULL;
}

const WfUserRules *wf_snapshot_user_rules(WfSnapshot *snapshot)
{
    if (!snapshot->user_rules)
        snapshot->user_rules = load(snapshot, NULL);
    if (!snapshot->user_rules) {
        wf_txn_damaged(snapshot->txn, "a keyword or rule");
        snapshot->user_rules = user_rules_new();
    }
    return snapshot->user_rules;
}

/* Loading parses only the groups that are in use. */
static gboolean check_groups(WfSnapshot *snapshot, GError **error)
{
    g_autoptr(GArray) records = wf_user_rule_records_load(snapshot->txn, WF_TABLE_GROUPS);
    for (guint i = 0; i < records->len; i++) {
        g_autofree char *name = wf_term_quote(g_array_index(records, WfUserRuleRecord, i).name);
        g_autofree char *text = g_strconcat("group:", name, NULL);
        g_autoptr(WfTerm) term =
            wf_term_parse(text, snapshot->language, snapshot->user_rules->groups, error);
        if (!term)
            return FALSE;
    }
    return TRUE;
}

gboolean wf_user_rules_reload(WfSnapshot *snapshot, GError **error)
{
    wf_user_rules_free(snapshot->user_rules);
    snapshot->user_rules = load(snapshot, error);
    return snapshot->user_rules && check_groups(snapshot, error);
}

void wf_user_rules_redirect(WfSnapshot *snapshot, guint32 from, guint32 to)
{
    wf_user_rule_records_redirect(snapshot->txn, from, to);
    g_clear_pointer(&snapshot->user_rules, wf_user_rules_free);
}

gboolean wf_rule_matches(const WfRule *rule, const WfDocument *document)
{
    for (guint i = 0; i < rule->terms->len; i++)
        if (!wf_term_match(g_ptr_array_index(rule->terms, i), document, NULL))
            return FALSE;
    return TRUE;
}

const char *wf_rule_unready_concept(const WfRule *rule, WfTxn *txn)
{
    for (guint i = 0; i < rule->terms->len; i++) {
        for (const char *const *name = wf_term_concepts(rule->terms->pdata[i]); *name; name++) {
            g_autofree WfConcept *model = wf_models_get(txn, *name);
            if (!model)
                return *name;
        }
    }
    return NULL;
}

char *wf_rule_id(const WfRule *rule)
{
    g_auto(GStrv) terms = wf_terms_texts(rule->terms);
    g_autofree char *lines = g_strjoinv("\n", terms);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, lines, -1);
    return g_strdup_printf("%c%.8s", WF_RULE_ID_LETTER, hash);
}
