#include "learner/impact.h"

#include "learner/core/targets.h"
#include "learner/core/training.h"
#include "learner/draft.h"
#include "learner/explain/verdict-private.h"
#include "learner/folder-name.h"
#include "learner/ops/edits.h"

/* The snapshot is never committed. Each piece of feedback is applied on top of the last. */
typedef struct {
    WfSnapshot *snapshot;
    WfDigest *message;
    WfImpact *impact;
} Probe;

static void clear_remedy(void *data)
{
    WfRemedy *remedy = data;
    g_free(remedy->feedback.folder);
    g_strfreev(remedy->feedback.terms);
    g_free(remedy->record.rival);
}

void wf_impact_free(WfImpact *impact)
{
    if (!impact)
        return;
    g_free(impact->subject);
    wf_verdict_free(impact->before);
    wf_verdict_free(impact->after);
    g_free(impact->folder);
    g_array_unref(impact->remedies);
    g_free(impact);
}

static gboolean apply_learn(const Probe *probe, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) digests = g_ptr_array_new();
    g_ptr_array_add(digests, probe->message);
    g_auto(WfLearned) learned = {0};
    g_autofree char *description = NULL;
    return wf_learn_step(probe->snapshot, folder, digests, "", &learned, &description, error);
}

static WfTrackRecord copy_record(const WfTrackRecord *record)
{
    WfTrackRecord copy = *record;
    copy.rival = g_strdup(record->rival);
    return copy;
}

/* Unless it is NULL, `record` receives that of the keyword or rule. */
static gboolean apply(const Probe *probe, const WfFeedback *feedback, WfTrackRecord *record,
                      GError **error)
{
    WfSnapshot *snapshot = probe->snapshot;
    g_auto(WfKeywordReport) keywords = {0};
    g_auto(WfRuleReport) rules = {0};
    gboolean ok = TRUE;
    if (feedback->kind == WF_FEEDBACK_LEARN)
        ok = apply_learn(probe, feedback->folder, error);
    else if (feedback->kind == WF_FEEDBACK_KEYWORD)
        ok = wf_keywords_step(snapshot, feedback, record ? &keywords : NULL, error);
    else if (feedback->kind == WF_FEEDBACK_FILING_ON)
        wf_folders_find(snapshot->folders, feedback->folder)->choice = WF_CHOICE_ON;
    else
        ok = wf_rules_step(snapshot, feedback, probe->message, &rules, error);
    if (!ok || !wf_training_catch_up(snapshot, error))
        return FALSE;
    if (record && keywords.keywords)
        *record = copy_record(
            &g_array_index(keywords.keywords, WfKeywordInfo, keywords.keywords->len - 1).record);
    else if (record && rules.rules)
        *record = copy_record(&g_array_index(rules.rules, WfRuleInfo, 0).record);
    return TRUE;
}

static WfVerdict *judge(const Probe *probe)
{
    g_autoptr(WfDecision) decision = wf_decide(probe->snapshot, probe->message, WF_DECIDE_AS_NEW);
    return wf_verdict_of(probe->snapshot, decision);
}

static gboolean goes_to(const WfVerdict *verdict, const char *folder)
{
    return g_str_equal(verdict->folder ? verdict->folder : WF_INBOX, folder);
}

static gboolean meets_aim(const WfImpact *impact, const WfVerdict *verdict)
{
    if (!impact->away)
        return goes_to(verdict, impact->folder);
    /* If the message was not going there anyway, it was the guess that the user objected to. */
    if (goes_to(impact->before, impact->folder))
        return !goes_to(verdict, impact->folder);
    return g_strcmp0(verdict->guess, impact->folder) != 0;
}

/* Applies the feedback, and offers it if the aim is then met. */
static gboolean try_remedy(const Probe *probe, WfFeedback feedback)
{
    WfRemedy remedy = {.feedback = feedback};
    remedy.feedback.folder = g_strdup(feedback.folder);
    remedy.feedback.terms = g_strdupv(feedback.terms);
    g_autoptr(WfVerdict) verdict =
        apply(probe, &feedback, &remedy.record, NULL) ? judge(probe) : NULL;
    gboolean enough = verdict && meets_aim(probe->impact, verdict);
    if (enough)
        g_array_append_val(probe->impact->remedies, remedy);
    else
        clear_remedy(&remedy);
    return enough;
}

static void try_switch(const Probe *probe, WfFolder *folder)
{
    WfChoice choice = folder->choice;
    if (wf_target_hold(probe->snapshot->folders, folder) != WF_HOLD_NONE)
        try_remedy(probe, (WfFeedback){WF_FEEDBACK_FILING_ON, .folder = folder->name});
    folder->choice = choice;
}

static void try_strengths(const Probe *probe, char *term)
{
    WfFeedback feedback = {WF_FEEDBACK_KEYWORD, WF_KEYWORD_AGAINST, probe->impact->folder,
                           (char *[]){term, NULL}};
    if (probe->impact->away) {
        try_remedy(probe, feedback);
        return;
    }
    feedback.action = WF_KEYWORD_ADD_STRONG;
    if (try_remedy(probe, feedback))
        return;
    feedback.action = WF_KEYWORD_ADD_STRONGEST;
    try_remedy(probe, feedback);
}

/* A rule on the keyword or, with none, on the message's list or sender. */
static void try_rule(const Probe *probe, char *keyword)
{
    char *folder = probe->impact->away ? WF_INBOX : probe->impact->folder;
    g_autofree char *source = wf_rule_draft_source(probe->message);
    char *terms[] = {keyword ? keyword : source,
                     g_str_equal(folder, WF_INBOX) ? NULL : WF_TERM_NOT_URGENT, NULL};
    if (terms[0])
        try_remedy(probe, (WfFeedback){WF_FEEDBACK_RULE_ADD, .folder = folder, .terms = terms});
}

/* The terms that the message matches, as a new list. */
static GStrv matched_terms(const Probe *probe, char **typed)
{
    g_autoptr(GStrvBuilder) matched = g_strv_builder_new();
    g_autoptr(WfDecision) decision = wf_decide(probe->snapshot, probe->message, WF_DECIDE_AS_NEW);
    for (; typed && *typed; typed++) {
        g_autoptr(GPtrArray) terms =
            wf_user_rules_parse(probe->snapshot, (char *[]){*typed, NULL}, NULL);
        if (terms && wf_term_match(terms->pdata[0], decision->document, NULL))
            g_strv_builder_add(matched, wf_term_text(terms->pdata[0]));
    }
    return g_strv_builder_end(matched);
}

static void find_remedies(const Probe *probe, const WfFeedback *feedback, WfFolder *folder)
{
    g_auto(GStrv) matched = matched_terms(probe, feedback->terms);
    if (feedback->kind == WF_FEEDBACK_KEYWORD)
        probe->impact->unmatched = !*matched;
    else if (feedback->kind == WF_FEEDBACK_RULE_ADD)
        probe->impact->unmatched = g_strv_length(matched) < g_strv_length(feedback->terms);
    if (!probe->impact->away)
        try_switch(probe, folder);
    if (feedback->kind == WF_FEEDBACK_RULE_ADD)
        return;
    if (*matched)
        try_strengths(probe, *matched);
    try_rule(probe, *matched);
}

/* Taking something back, or ignoring a word, says nothing of where the message belongs. */
static gboolean has_aim(const WfFeedback *feedback)
{
    if (feedback->kind == WF_FEEDBACK_KEYWORD)
        return feedback->action != WF_KEYWORD_IGNORE && feedback->action != WF_KEYWORD_REMOVE;
    return feedback->kind != WF_FEEDBACK_RULE_REMOVE;
}

WfImpact *wf_impact(WfMailbox *mailbox, const WfFeedback *feedback, WfDigest *message,
                    GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfImpact) impact = g_new0(WfImpact, 1);
    impact->subject = g_strdup(message->subject);
    impact->remedies = g_array_new(FALSE, FALSE, sizeof(WfRemedy));
    g_array_set_clear_func(impact->remedies, clear_remedy);
    Probe probe = {snapshot, message, impact};
    impact->before = judge(&probe);
    if (!apply(&probe, feedback, NULL, error))
        return NULL;
    impact->after = judge(&probe);

    WfFolder *folder = has_aim(feedback) ? wf_target_find(snapshot, feedback->folder, NULL) : NULL;
    impact->folder = folder ? g_strdup(folder->name) : NULL;
    impact->away =
        feedback->kind == WF_FEEDBACK_KEYWORD &&
        (feedback->action == WF_KEYWORD_WEAKER || feedback->action == WF_KEYWORD_AGAINST);
    impact->enough = !folder || meets_aim(impact, impact->after);
    if (!impact->enough)
        find_remedies(&probe, feedback, folder);
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&impact) : NULL;
}
