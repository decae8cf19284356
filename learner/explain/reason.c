#include "learner/explain/reason.h"

#include "learner/explain/clues.h"
#include "learner/explain/documents.h"

/* We say "usually" only if at least this many messages went to the folder, and twice as many as
 * went elsewhere. */
#define USUALLY_LEAST 3

static WfReasonKind habit_kind(const WfDecision *decision)
{
    switch (decision->prediction->habit.kind) {
    case WF_HABIT_LIST_MOVED:
        return WF_REASON_LIST_MOVED;
    case WF_HABIT_SENDER_MOVED:
        return WF_REASON_SENDER_MOVED;
    case WF_HABIT_LIST:
        return WF_REASON_LIST_KEPT;
    default:
        return WF_REASON_THREAD;
    }
}

static WfReasonKind user_kind(const WfSnapshot *snapshot, const WfDecision *decision)
{
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &decision->document->digest->id);
    if (!example || example->label.basis != WF_BASIS_MOVED)
        return WF_REASON_SAID;
    return wf_example_move_is_deduced(example) ? WF_REASON_FOUND : WF_REASON_MOVED;
}

static gboolean sender_usually_goes_there(const WfDecision *decision)
{
    WfSplit tally = wf_filing_history_tally(
        decision->prediction->histories.entries[WF_FILING_KEY_SENDER], decision->guess);
    return tally.here >= USUALLY_LEAST && tally.here >= 2 * tally.elsewhere;
}

/* FALSE unless a keyword spoke for the guess, or cleared the way for it. */
static gboolean find_keywords(const WfSnapshot *snapshot, const WfDecision *decision,
                              WfReason *reason)
{
    reason->found = wf_findings_of_keywords(decision, 1);
    reason->against = wf_findings_of_keywords(decision, -1);
    if (!reason->found && !reason->against)
        return FALSE;
    reason->displaced = wf_folders_name(snapshot->folders, decision->keyword_scores.overturned);
    reason->clues = wf_clues_find(snapshot->model, decision);
    wf_drop_matched_clues(decision, reason->clues);
    return TRUE;
}

/* The folder of a keyword that the message has, but that did not carry it there; else NULL. */
static const char *outweighed_folder(const WfSnapshot *snapshot, const WfDecision *decision)
{
    const GArray *hits = decision->keyword_scores.hits;
    for (guint i = 0; i < hits->len; i++) {
        const WfKeyword *keyword = g_array_index(hits, WfKeywordHit, i).keyword;
        if (wf_keyword_is_for(keyword) && keyword->folder != decision->guess)
            return wf_folders_name(snapshot->folders, keyword->folder);
    }
    return NULL;
}

static WfReasonKind find_learned(const WfSnapshot *snapshot, const WfDecision *decision,
                                 WfReason *reason)
{
    const WfModel *model = snapshot->model;
    reason->outweighed = outweighed_folder(snapshot, decision);
    if (model->rulebook) {
        reason->learned_rule = decision->prediction->rule;
        if (!reason->learned_rule)
            return WF_REASON_NO_LEARNED_RULE;
        reason->clues = wf_clues_of_rule(decision);
        return reason->clues->len == 0 && reason->outweighed ? WF_REASON_OUTWEIGHED
                                                             : WF_REASON_LEARNED_RULE;
    }
    reason->clues = wf_clues_find(model, decision);
    if (reason->clues->len == 0)
        return reason->outweighed ? WF_REASON_OUTWEIGHED : WF_REASON_NOTHING_ALIKE;
    gboolean sure = decision->doubt == WF_DOUBT_NONE;
    if (!reason->inbox && sure && sender_usually_goes_there(decision) &&
        wf_clues_take_sender(reason->clues))
        return WF_REASON_USUAL_SENDER;
    /* What speaks for the folder may have come from guesses, which are not the user's mail. */
    if (wf_model_folder(model, decision->guess).guesses > 0 && (reason->inbox || sure))
        return WF_REASON_GUESSED_MAIL;
    return WF_REASON_CLUES;
}

static WfReasonKind caution_kind(WfDoubt doubt)
{
    switch (doubt) {
    case WF_DOUBT_SPAM:
        return WF_REASON_SPAM;
    case WF_DOUBT_LOOK_ALIKE:
        return WF_REASON_LOOK_ALIKE;
    case WF_DOUBT_UNTRIED_RULE:
        return WF_REASON_UNTRIED_RULE;
    case WF_DOUBT_UNSEEN_PART:
        return WF_REASON_UNSEEN_PART;
    case WF_DOUBT_URGENT:
        return WF_REASON_URGENT;
    default:
        return WF_REASON_DMARC;
    }
}

/* Returns the kind, and fills in the members that only this kind uses. */
static WfReasonKind find_kind(const WfSnapshot *snapshot, const WfDecision *decision,
                              WfReason *reason)
{
    if (decision->doubt >= WF_DOUBT_DMARC) {
        reason->caution = &decision->caution;
        reason->folder = wf_folders_name(snapshot->folders, decision->caution.folder);
        return caution_kind(decision->doubt);
    }
    if (decision->cause == WF_CAUSE_RULE) {
        reason->rule_number = decision->rule_number;
        reason->found = wf_findings_of_rule(decision);
        return WF_REASON_USER_RULE;
    }
    if (decision->cause == WF_CAUSE_METHOD && decision->doubt <= WF_DOUBT_UNSURE &&
        find_keywords(snapshot, decision, reason))
        return WF_REASON_KEYWORDS;
    if (decision->doubt == WF_DOUBT_TOO_LITTLE_MAIL) {
        reason->examples = wf_model_examples(snapshot->model);
        return WF_REASON_TOO_LITTLE_MAIL;
    }
    if (decision->doubt == WF_DOUBT_HELD)
        return WF_REASON_HELD;
    if (decision->doubt == WF_DOUBT_TAKEN_BACK) {
        reason->such_mail = decision->such_mail;
        return WF_REASON_TAKEN_BACK;
    }
    if (decision->cause == WF_CAUSE_USER)
        return user_kind(snapshot, decision);
    if (decision->cause == WF_CAUSE_HABIT)
        return habit_kind(decision);
    return find_learned(snapshot, decision, reason);
}

WfReason wf_reason_find(const WfSnapshot *snapshot, const WfDecision *decision)
{
    WfReason reason = {
        .folder = wf_folders_name(snapshot->folders, decision->guess),
        .inbox = decision->guess == WF_INBOX_ID,
        .doubt = decision->doubt,
        .hold = decision->hold,
        .digest = decision->document->digest,
        .sender = decision->document->digest->from,
        .list = decision->document->digest->list,
    };
    reason.kind = find_kind(snapshot, decision, &reason);
    return reason;
}

void wf_reason_clear(WfReason *reason)
{
    g_clear_pointer(&reason->found, wf_findings_free);
    g_clear_pointer(&reason->against, wf_findings_free);
    g_clear_pointer(&reason->clues, g_ptr_array_unref);
}

/* NULL unless a rule or a regular expression was given up on, and the reason proper does not say
 * so. */
static char *untried_text(const WfDecision *decision)
{
    if (decision->caution.unsettled_rule && decision->doubt != WF_DOUBT_UNSEEN_PART)
        return g_strdup_printf("Your rule %u was not followed, because what it excludes could not "
                               "be checked for.",
                               decision->caution.unsettled_rule);
    if (decision->doubt == WF_DOUBT_UNTRIED_RULE ||
        wf_document_searches_cut_short(decision->document) == 0)
        return NULL;
    if (decision->caution.untried_rule)
        return g_strdup_printf("The regular expression in your rule %u takes too long on it, so "
                               "that rule could not be tried.",
                               decision->caution.untried_rule);
    return g_strdup("A regular expression in your keywords or groups takes too long on it, so that "
                    "could not be tried.");
}

static char *unready_text(const WfCaution *caution)
{
    if (!caution->unsettled_rule || !caution->unready_concept)
        return NULL;
    return g_strdup_printf("The concept \"%s\" cannot be trusted yet.", caution->unready_concept);
}

char *wf_reason(const WfSnapshot *snapshot, const WfDecision *decision)
{
    g_auto(WfReason) reason = wf_reason_find(snapshot, decision);
    g_autofree char *text = wf_reason_text(&reason);
    g_autofree char *omission = wf_documents_omission(reason.digest);
    g_autofree char *untried = untried_text(decision);
    g_autofree char *unready = unready_text(&decision->caution);
    const char *remarks[] = {untried, unready, omission};
    GString *whole = g_string_new(text);
    for (gsize i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (remarks[i])
            g_string_append_printf(whole, " %s", remarks[i]);
    return g_string_free(whole, FALSE);
}
