#include "learner/core/caution.h"

#include "learner/mail/dmarc.h"

gboolean wf_caution_doubts_author(const WfSnapshot *snapshot, const WfDigest *digest)
{
    const WfSettings *settings = snapshot->settings;
    const char *at = strrchr(digest->from, '@');
    if (!*digest->author || (!digest->authentication_results[0] && !settings->authserv_id[0]))
        return FALSE;
    for (char **domain = settings->local_domains; at && *domain; domain++)
        if (g_ascii_strcasecmp(*domain, at + 1) == 0)
            return FALSE;
    return !wf_senders_knows_group(snapshot->txn, digest);
}

/* The folder that the message would go to if it were not urgent. A rule may have left it out. */
static guint32 folder_once_read(WfSnapshot *snapshot, WfDecision *decision)
{
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    const WfRule *first = NULL;
    decision->document->is_read = TRUE;
    for (guint i = 0; i < rules->len && !first; i++)
        if (wf_rule_matches(&g_array_index(rules, WfRule, i), decision->document))
            first = &g_array_index(rules, WfRule, i);
    decision->document->is_read = FALSE;
    return first && first->folder != WF_INBOX_ID ? first->folder : wf_decision_folder(decision);
}

static gboolean holds_urgent(WfSnapshot *snapshot, WfDecision *decision)
{
    const WfUserRules *user_rules = wf_snapshot_user_rules(snapshot);
    if (wf_decision_folder(decision) == WF_INBOX_ID && user_rules->rules->len == 0)
        return FALSE;
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
    if (!user_rules->urgent || !wf_term_match(user_rules->urgent, decision->document, spans))
        return FALSE;
    guint32 folder = folder_once_read(snapshot, decision);
    if (folder == WF_INBOX_ID)
        return FALSE;
    decision->caution.folder = folder;
    decision->caution.urgent_kind = wf_term_urgent_kind(user_rules->urgent, decision->document);
    if (decision->caution.urgent_kind)
        decision->caution.urgent_phrase = g_array_index(spans, WfSpan, 0);
    return TRUE;
}

/* Urgency comes last, so that a forged "security alert" is called a forgery. */
static WfDoubt find_doubt(WfSnapshot *snapshot, WfDecision *decision)
{
    const WfDigest *digest = decision->document->digest;
    gboolean users_word = decision->cause == WF_CAUSE_USER || decision->cause == WF_CAUSE_RULE;
    gboolean is_urgent = !users_word && holds_urgent(snapshot, decision);
    /* An unsure guess counts too, since a forgery is the more useful thing to be told of. */
    gboolean has_folder = decision->guess != WF_INBOX_ID &&
                          (decision->doubt == WF_DOUBT_NONE || decision->doubt == WF_DOUBT_UNSURE);
    if (!is_urgent && !has_folder)
        return decision->doubt;
    if (wf_digest_is_spam(digest))
        return WF_DOUBT_SPAM;
    if (wf_dmarc_failed(snapshot->settings, digest->authentication_results))
        return WF_DOUBT_DMARC;
    if (!users_word)
        decision->caution.look_alike = wf_senders_find_look_alike(snapshot->txn, digest);
    if (decision->caution.look_alike.usual_domain)
        return WF_DOUBT_LOOK_ALIKE;
    if (decision->caution.untried_rule)
        return WF_DOUBT_UNTRIED_RULE;
    if (decision->caution.unsettled_rule)
        return WF_DOUBT_UNSEEN_PART;
    return is_urgent ? WF_DOUBT_URGENT : decision->doubt;
}

void wf_caution_apply(WfSnapshot *snapshot, WfDecision *decision)
{
    decision->caution.folder = decision->guess;
    decision->doubt = find_doubt(snapshot, decision);
}
