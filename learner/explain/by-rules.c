/* A folder's rules, the user's own and the learned, with the one that fired on top. */
#include "learner/explain/inquiry.h"

#include "learner/core/match-counts.h"
#include "learner/method/learned-rules.h"
#include "learner/phrasing.h"

#define RULES_MOST 5U

/* The user's rules are tried on this many messages, which takes a twentieth of a second. */
#define RECORD_MESSAGES 1000

static void clear_rule(void *data)
{
    WfRuleShown *rule = data;
    g_strfreev(rule->terms);
    g_free(rule->condition);
    g_free(rule->lacks);
}

static WfRuleShown describe(const WfInquiry *inquiry, const GPtrArray *terms)
{
    WfRuleShown rule = {.terms = wf_terms_texts(terms)};
    g_autoptr(GPtrArray) clauses = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < terms->len; i++) {
        const WfTerm *term = g_ptr_array_index(terms, i);
        char *clause = wf_term_describe(term);
        g_ptr_array_add(clauses, clause);
        if (!rule.lacks && !wf_term_match(term, inquiry->decision->document, NULL))
            rule.lacks = g_strdup(clause);
    }
    rule.condition = wf_join_with_and(clauses);
    return rule;
}

static gboolean add_own(const WfInquiry *inquiry, guint32 folder, GArray *shown, GError **error)
{
    WfSnapshot *snapshot = inquiry->snapshot;
    const GArray *all = wf_snapshot_user_rules(snapshot)->rules;
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(WfRule));
    for (guint i = 0; i < all->len; i++) {
        const WfRule *own = &g_array_index(all, WfRule, i);
        if (own->folder != folder)
            continue;
        WfRuleShown rule = describe(inquiry, own->terms);
        rule.number = i + 1;
        rule.fired = inquiry->decision->cause == WF_CAUSE_RULE && own == inquiry->decision->rule;
        g_array_append_val(shown, rule);
        g_array_append_val(rules, *own);
    }

    g_autoptr(WfMatchCounts) matches = wf_match_counts_new(snapshot, rules, RECORD_MESSAGES, error);
    for (guint i = 0; matches && i < rules->len; i++) {
        WfTrackRecord record = wf_match_counts_record(matches, i, snapshot->folders);
        g_array_index(shown, WfRuleShown, i).matched = record.matched;
        g_array_index(shown, WfRuleShown, i).right = record.there;
        g_free(record.rival);
    }
    return matches != NULL;
}

static void add_learned(const WfInquiry *inquiry, guint32 folder, GArray *shown)
{
    WfSnapshot *snapshot = inquiry->snapshot;
    const WfPrediction *prediction = inquiry->decision->prediction;
    gboolean first_fired = wf_inquiry_method_guessed(inquiry) && prediction->rule &&
                           prediction->rule->folder == folder && folder == inquiry->decision->guess;
    g_autoptr(GPtrArray) rules =
        wf_learned_rules(snapshot->model, snapshot->language, folder, prediction);
    for (guint i = 0; i < rules->len; i++) {
        const WfLearnedRule *learned = g_ptr_array_index(rules, i);
        /* A malformed address can be a feature although no term can express it. */
        g_autoptr(GPtrArray) terms = wf_user_rules_parse(snapshot, learned->terms, NULL);
        if (!terms)
            continue;
        WfRuleShown rule = describe(inquiry, terms);
        /* The method has the last word on whether its own rule fits. */
        if (learned->met)
            g_clear_pointer(&rule.lacks, g_free);
        else if (!rule.lacks)
            rule.lacks = g_strdup(rule.condition);
        rule.fired = first_fired && i == 0 && learned->met;
        rule.adoptable = learned->adoptable;
        rule.matched = learned->fired;
        rule.right = learned->right;
        g_array_append_val(shown, rule);
    }
}

static int rank_of(const WfRuleShown *rule)
{
    return rule->fired ? 0 : rule->lacks ? 2 : 1;
}

/* The sort is stable, so the user's own stay ahead of the learned, and in their order. */
static int compare_rules(const void *a, const void *b)
{
    return rank_of(a) - rank_of(b);
}

static void mark(const WfInquiry *inquiry, const WfRuleShown *rule, WfTone tone)
{
    g_autoptr(GPtrArray) terms = wf_user_rules_parse(inquiry->snapshot, rule->terms, NULL);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
    for (guint i = 0; terms && i < terms->len; i++)
        wf_term_match(g_ptr_array_index(terms, i), inquiry->decision->document, spans);
    wf_mark_spans(inquiry->marks, spans, tone);
}

static char *heading(const WfInquiry *inquiry, guint32 folder, const WfRuleShown *first)
{
    const char *place = wf_inquiry_place(inquiry, folder);
    if (!first)
        return g_strdup_printf("You have no rule for %s, and none has been learned.", place);
    if (first->lacks)
        return g_strdup_printf("It fits none of the %s for %s:",
                               inquiry->snapshot->model->rulebook ? "rules" : "rules or patterns",
                               place);
    if (first->fired && first->number)
        return g_strdup_printf("This rule of yours chose %s:", place);
    if (first->fired)
        return g_strdup_printf("This rule, learned from your mail, chose %s:", place);
    if (first->number || inquiry->snapshot->model->rulebook)
        return g_strdup_printf("It fits this rule for %s, but something else came first:", place);
    return g_strdup_printf("It fits a pattern of your mail in %s, though that is not what decided:",
                           place);
}

gboolean wf_explain_by_rules(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation *side,
                             GError **error)
{
    GArray *rules = side->rules;
    g_array_set_clear_func(rules, clear_rule);
    if (!add_own(inquiry, folder, rules, error))
        return FALSE;
    add_learned(inquiry, folder, rules);
    g_array_sort(rules, compare_rules);
    side->rules_omitted = rules->len - MIN(rules->len, RULES_MOST);
    g_array_set_size(rules, rules->len - side->rules_omitted);

    const WfRuleShown *first = rules->len ? &g_array_index(rules, WfRuleShown, 0) : NULL;
    if (first && !first->lacks && inquiry->decision->cause != WF_CAUSE_RULE)
        mark(inquiry, first, wf_inquiry_tone(inquiry, folder));
    side->heading = heading(inquiry, folder, first);
    return TRUE;
}
