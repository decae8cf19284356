/* RIPPER's rules, checked against the mail as the user's own rules would match it. */
#include "learner/rules.h"

#include "learner/core/targets.h"
#include "learner/draft.h"
#include "learner/method/learned-rules.h"
#include "learner/ops/rule-info.h"

/* A term can match more than the feature that it was made from, and the user's own rules come
 * first. A suggested rule must still decide at least this many messages, and be right this
 * often. */
#define GAIN_LEAST 3
#define RIGHT_LEAST 0.8

/* This many candidates are checked for each rule that is asked for. */
#define CANDIDATES_EACH 5

/* Takes the messages that the rule matches, if it is worth offering for them. */
static gboolean claim(const WfMatchCounts *matches, guint rule, guint8 *taken, gboolean always)
{
    guint32 folder = g_array_index(matches->rules, WfRule, rule).folder;
    guint fired = 0;
    guint right = 0;
    for (guint i = 0; i < matches->sorted->len; i++) {
        gboolean fires = !taken[i] && wf_match_counts_has(matches, i, rule);
        fired += fires;
        right += fires && g_array_index(matches->sorted, WfSorted, i).folder == folder;
    }
    if (!always && (right < GAIN_LEAST || right < RIGHT_LEAST * fired))
        return FALSE;
    for (guint i = 0; i < matches->sorted->len; i++)
        taken[i] |= wf_match_counts_has(matches, i, rule);
    return TRUE;
}

static gboolean has_ignored_term(const WfUserRules *user_rules, const GPtrArray *terms)
{
    for (guint i = 0; i < user_rules->keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(user_rules->keywords, WfKeyword, i);
        if (keyword->emphasis == WF_EMPHASIS_IGNORED && wf_terms_have(terms, keyword->term))
            return TRUE;
    }
    return FALSE;
}

/* A rule on "go" or "please" may fit the mail so far, but nobody would trust it or want it. */
static gboolean has_common_word(WfLanguage *language, const GPtrArray *terms)
{
    for (guint i = 0; i < terms->len; i++) {
        WfPlain plain = wf_term_plain(g_ptr_array_index(terms, i));
        if ((plain.kind == WF_PLAIN_WORD || plain.kind == WF_PLAIN_SUBJECT_WORD) &&
            wf_word_is_common(language, WF_ALL_LANGUAGES, plain.value, strlen(plain.value)))
            return TRUE;
    }
    return FALSE;
}

/* A new array of WfRule: the user's own, then the candidates. */
static GArray *gather(WfSnapshot *snapshot, const WfFolder *only, guint most)
{
    const WfUserRules *user_rules = wf_snapshot_user_rules(snapshot);
    GArray *rules = wf_rules_new();
    for (guint i = 0; i < user_rules->rules->len; i++) {
        WfRule own = g_array_index(user_rules->rules, WfRule, i);
        g_ptr_array_ref(own.terms);
        g_array_append_val(rules, own);
    }
    g_autoptr(GPtrArray) learned =
        wf_suggested_rules(snapshot->model, snapshot->language, only ? only->id : WF_NO_FOLDER);
    for (guint i = 0; i < learned->len && rules->len < user_rules->rules->len + most; i++) {
        const WfLearnedRule *found = g_ptr_array_index(learned, i);
        const WfFolder *folder = wf_folders_get(snapshot->folders, found->folder);
        /* A rule would file into a folder that is held back, so offer one only when asked. */
        if (!folder || (!only && wf_target_hold(snapshot->folders, folder) != WF_HOLD_NONE))
            continue;
        g_autoptr(GPtrArray) terms = wf_user_rules_parse(snapshot, found->terms, NULL);
        if (!terms || has_ignored_term(user_rules, terms) ||
            has_common_word(snapshot->language, terms))
            continue;
        if (folder->id != WF_INBOX_ID)
            g_ptr_array_extend_and_steal(
                terms, wf_user_rules_parse(snapshot, (char *[]){WF_TERM_NOT_URGENT, NULL}, NULL));
        WfRule rule = {folder->id, g_steal_pointer(&terms)};
        g_array_append_val(rules, rule);
    }
    return rules;
}

GArray *wf_rules_suggest(WfMailbox *mailbox, const char *folder, guint most, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    const WfFolder *only = snapshot && folder ? wf_target_find(snapshot, folder, error) : NULL;
    if (!snapshot || (folder && !only))
        return NULL;
    g_autoptr(GArray) rules = gather(snapshot, only, most * CANDIDATES_EACH);
    g_autoptr(WfMatchCounts) matches =
        wf_match_counts_new(snapshot, rules, WF_TRACK_RECORD_MESSAGES, error);
    if (!matches)
        return NULL;

    guint own = wf_snapshot_user_rules(snapshot)->rules->len;
    g_autofree guint8 *taken = g_new0(guint8, matches->sorted->len + 1);
    GArray *infos = wf_rule_infos_new();
    for (guint i = 0; i < rules->len && infos->len < most; i++)
        if (claim(matches, i, taken, i < own) && i >= own)
            wf_rule_infos_add(infos, snapshot, matches, i, 0);
    return infos;
}
