#include "learner/explain/reason.h"

#include "learner/core/targets.h"
#include "learner/explain/clues.h"
#include "learner/explain/user-matches.h"

/* "Usually" takes this many messages, and twice as many as went elsewhere. */
#define USUALLY_LEAST 3

static const char *such_mail(const WfDigest *digest, WfFilingKeyKind key_kind, const char **name)
{
    *name = key_kind == WF_FILING_KEY_LIST     ? digest->list
            : key_kind == WF_FILING_KEY_SENDER ? digest->from
                                               : "";
    return key_kind == WF_FILING_KEY_LIST     ? "the list "
           : key_kind == WF_FILING_KEY_SENDER ? ""
                                              : "this conversation";
}

static char *habit_reason(const WfDecision *decision, const char *folder)
{
    const WfDigest *digest = decision->document->digest;
    switch (decision->prediction->habit.kind) {
    case WF_HABIT_LIST_MOVED:
        return g_strdup_printf("You keep moving mail from the list %s to %s.", digest->list,
                               folder);
    case WF_HABIT_SENDER_MOVED:
        return g_strdup_printf("You keep moving mail from %s to %s.", digest->from, folder);
    case WF_HABIT_LIST:
        return g_strdup_printf("You keep mail from the list %s in %s.", digest->list, folder);
    default:
        return g_strdup_printf("It continues a conversation that you keep in %s.", folder);
    }
}

static gboolean sender_usually_goes_there(const WfDecision *decision)
{
    WfSplit tally = wf_filing_history_tally(
        decision->prediction->histories.entries[WF_FILING_KEY_SENDER], decision->guess);
    return tally.here >= USUALLY_LEAST && tally.here >= 2 * tally.elsewhere;
}

/* What a rule rules out is a word of other messages, so it goes unnamed. */
static char *learned_rule_reason(const WfDecision *decision, const char *folder)
{
    const WfRipperRule *rule = decision->prediction->rule;
    const char *place = decision->guess == WF_INBOX_ID ? "the inbox" : folder;
    if (!rule)
        return g_strdup_printf(
            "It fits no learned rule; the best guess is %s, which has the most mail.", place);
    g_autoptr(GPtrArray) clues = wf_clues_of_rule(decision);
    g_autofree char *what = wf_clues_describe(clues);
    gboolean unsure = decision->doubt == WF_DOUBT_UNSURE && decision->guess != WF_INBOX_ID;
    return g_strdup_printf(
        "%s fits a learned rule for %s, right %u of %u times: it %s%s.",
        unsure ? "Not sure enough to file it, though it" : "It", place, rule->right, rule->fired,
        what, clues->len < rule->conditions->len ? ", and has nothing that the rule excludes" : "");
}

static const char *place_of(const WfSnapshot *snapshot, guint32 folder)
{
    return folder == WF_INBOX_ID ? "the inbox" : wf_folders_name(snapshot->folders, folder);
}

static char *rule_reason(const WfDecision *decision, const char *folder)
{
    g_autofree char *what = wf_describe_matched_rule(decision);
    if (decision->guess == WF_INBOX_ID)
        return g_strdup_printf("Your rule %u keeps it in the inbox: %s.", decision->rule_number,
                               what);
    if (decision->doubt == WF_DOUBT_HELD)
        return g_strdup_printf(
            "Your rule %u names %s, as %s, but nothing is filed there because %s.",
            decision->rule_number, folder, what, wf_hold_describe(decision->hold));
    return g_strdup_printf("Your rule %u sends it to %s: %s.", decision->rule_number, folder, what);
}

static const char *keyword_opening(const WfDecision *decision)
{
    if (decision->doubt == WF_DOUBT_TOO_LITTLE_MAIL)
        return "There is too little sorted mail to file it yet; the best guess is";
    if (decision->doubt == WF_DOUBT_UNSURE && decision->guess != WF_INBOX_ID)
        return "Not sure enough to file it; the best guess is";
    return "It belongs in";
}

/* NULL unless a keyword spoke for the guess, or cleared the way for it. */
static char *keyword_reason(const WfSnapshot *snapshot, const WfDecision *decision)
{
    guint count;
    g_autofree char *against = wf_describe_matched_keywords(decision, -1, &count);
    g_autofree char *keywords = wf_describe_matched_keywords(decision, 1, &count);
    if (!keywords && !against)
        return NULL;
    g_autoptr(GPtrArray) clues = wf_clues_find(snapshot->model, decision);
    wf_drop_matched_clues(decision, clues);
    g_autofree char *learned = wf_clues_describe(clues);

    GString *text = g_string_new(keyword_opening(decision));
    g_string_append_printf(text, " %s", place_of(snapshot, decision->guess));
    if (keywords)
        g_string_append_printf(text, ", because it %s (your keyword%s)", keywords,
                               count > 1 ? "s" : "");
    if (*learned)
        g_string_append_printf(text, keywords ? " and also %s" : ", because it %s", learned);
    if (against)
        g_string_append_printf(text, "; it %s, which you said should not lead to %s", against,
                               place_of(snapshot, decision->keyword_scores.overturned));
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

static char *method_reason(const WfModel *model, const WfDecision *decision, const char *folder)
{
    if (model->rulebook)
        return learned_rule_reason(decision, folder);
    g_autoptr(GPtrArray) clues = wf_clues_find(model, decision);
    if (clues->len == 0)
        return g_strdup("Nothing in it is like the mail in your folders.");

    gboolean inbox = decision->guess == WF_INBOX_ID;
    gboolean usual = !inbox && decision->doubt == WF_DOUBT_NONE &&
                     sender_usually_goes_there(decision) && wf_clues_take_sender(clues);
    g_autofree char *what = wf_clues_describe(clues);
    if (usual)
        return g_strdup_printf("Mail from %s usually goes to %s%s%s.",
                               decision->document->digest->from, folder,
                               *what ? ", and this one " : "", what);
    /* What speaks for the folder may have come from guesses, which are not the user's mail. */
    if (wf_model_folder(model, decision->guess).guesses > 0 &&
        (inbox || decision->doubt == WF_DOUBT_NONE))
        return g_strdup_printf(
            "It %s, which points to %s, going partly by guesses from your keywords.", what,
            inbox ? "the inbox" : folder);
    if (inbox)
        return g_strdup_printf("It %s, like other mail that you keep in the inbox.", what);
    if (decision->doubt == WF_DOUBT_UNSURE)
        return g_strdup_printf("Not sure enough to file it; the best guess is %s, because it %s.",
                               folder, what);
    return g_strdup_printf("It %s, like other mail in %s.", what, folder);
}

static char *too_little_reason(const WfSnapshot *snapshot)
{
    guint examples = wf_model_examples(snapshot->model);
    return g_strdup_printf("There is too little sorted mail to go on yet: it takes %u messages in "
                           "at least two folders, and there %s %u%s.",
                           WF_MODEL_LEAST_EXAMPLES, examples == 1 ? "is" : "are", examples,
                           examples >= WF_MODEL_LEAST_EXAMPLES ? ", nearly all in one" : "");
}

char *wf_reason(const WfSnapshot *snapshot, const WfDecision *decision)
{
    const char *folder = wf_folders_name(snapshot->folders, decision->guess);
    if (decision->doubt == WF_DOUBT_DMARC)
        return g_strdup_printf("It looks like mail for %s, but stays here because it failed the "
                               "DMARC check, so its sender may be forged.",
                               folder);
    if (decision->cause == WF_CAUSE_RULE)
        return rule_reason(decision, folder);
    if (decision->cause == WF_CAUSE_METHOD && decision->doubt <= WF_DOUBT_UNSURE) {
        char *reason = keyword_reason(snapshot, decision);
        if (reason)
            return reason;
    }
    if (decision->doubt == WF_DOUBT_TOO_LITTLE_MAIL)
        return too_little_reason(snapshot);
    if (decision->doubt == WF_DOUBT_HELD)
        return g_strdup_printf("It belongs in %s, but nothing is filed there because %s.", folder,
                               wf_hold_describe(decision->hold));
    if (decision->doubt == WF_DOUBT_TAKEN_BACK) {
        const char *name = NULL;
        const char *kind = such_mail(decision->document->digest, decision->such_mail, &name);
        return g_strdup_printf(
            "It stays here because you chose the inbox over %s for mail from %s%s.", folder, kind,
            name);
    }
    switch (decision->cause) {
    case WF_CAUSE_USER:
        return g_strdup_printf("You put this message in %s yourself.",
                               decision->guess == WF_INBOX_ID ? "the inbox" : folder);
    case WF_CAUSE_HABIT:
        return habit_reason(decision, folder);
    default:
        return method_reason(snapshot->model, decision, folder);
    }
}
