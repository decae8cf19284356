#include "learner/explanation.h"

#include "learner/core/rewind.h"
#include "learner/core/targets.h"
#include "learner/error.h"
#include "learner/explain/inquiry.h"
#include "learner/explain/verdict-private.h"

#include <math.h>

const char *wf_style_name(WfStyle style)
{
    static const char *const names[WF_STYLES] = {"keywords", "rules", "similar"};
    return names[style];
}

gboolean wf_style_parse(const char *name, WfStyle *style, GError **error)
{
    for (*style = 0; *style < WF_STYLES; ++*style)
        if (g_ascii_strcasecmp(name, wf_style_name(*style)) == 0)
            return TRUE;
    return wf_fail(error, WF_ERROR_USAGE,
                   "there is no style \"%s\"; there are keywords, rules and similar", name);
}

static const char *cause_name(WfCause cause)
{
    switch (cause) {
    case WF_CAUSE_USER:
        return "user";
    case WF_CAUSE_RULE:
        return "rule";
    case WF_CAUSE_HABIT:
        return "habit";
    case WF_CAUSE_METHOD:
        return "method";
    case WF_CAUSE_NONE:
        break;
    }
    return "none";
}

static const char *doubt_name(WfDoubt doubt)
{
    switch (doubt) {
    case WF_DOUBT_TOO_LITTLE_MAIL:
        return "too_little_mail";
    case WF_DOUBT_UNSURE:
        return "unsure";
    case WF_DOUBT_HELD:
        return "held";
    case WF_DOUBT_TAKEN_BACK:
        return "taken_back";
    case WF_DOUBT_DMARC:
        return "dmarc";
    case WF_DOUBT_SPAM:
        return "spam";
    case WF_DOUBT_LOOK_ALIKE:
        return "look_alike";
    case WF_DOUBT_UNTRIED_RULE:
        return "untried_rule";
    case WF_DOUBT_UNSEEN_PART:
        return "unseen_part";
    case WF_DOUBT_URGENT:
        return "urgent";
    case WF_DOUBT_NONE:
        break;
    }
    return "none";
}

static void free_side(WfFolderExplanation *side)
{
    if (!side)
        return;
    g_free(side->folder);
    g_free(side->heading);
    g_array_unref(side->clues);
    g_array_unref(side->rules);
    wf_similar_free(side->similar);
    g_free(side);
}

void wf_explanation_free(WfExplanation *explanation)
{
    if (!explanation)
        return;
    wf_verdict_free(explanation->verdict);
    g_free(explanation->summary);
    g_strfreev(explanation->notes);
    wf_marked_free(explanation->message);
    free_side(explanation->chosen);
    free_side(explanation->other);
    g_clear_pointer(&explanation->fixes, g_array_unref);
    g_free(explanation);
}

static gboolean make_side(const WfInquiry *inquiry, guint32 folder, WfFolderExplanation **made,
                          GError **error)
{
    if (folder == WF_NO_FOLDER)
        return TRUE;
    double score = inquiry->decision->prediction->scores[folder];
    WfFolderExplanation *side = *made = g_new0(WfFolderExplanation, 1);
    side->folder = g_strdup(wf_folders_name(inquiry->snapshot->folders, folder));
    side->scored = isfinite(score);
    side->score = side->scored ? score : 0;
    side->clues = g_array_new(FALSE, FALSE, sizeof(WfClue));
    side->rules = g_array_new(FALSE, FALSE, sizeof(WfRuleShown));
    if (inquiry->question->style == WF_STYLE_RULES)
        return wf_explain_by_rules(inquiry, folder, side, error);
    if (inquiry->question->style == WF_STYLE_SIMILAR)
        wf_explain_by_similar(inquiry, folder, side);
    else
        wf_explain_by_keywords(inquiry, folder, side);
    return TRUE;
}

/* The folder to compare the guess with. If the user asks "why not there?" about the guess itself,
 * that is the next best folder. */
static guint32 other_folder(const WfInquiry *inquiry)
{
    const WfDecision *decision = inquiry->decision;
    if (inquiry->instead != decision->guess)
        return inquiry->instead;
    guint32 rival = decision->prediction->rival;
    gboolean known = wf_folders_get(inquiry->snapshot->folders, rival) != NULL;
    return known && wf_inquiry_method_guessed(inquiry) ? rival : WF_NO_FOLDER;
}

static void mark_rule(const WfInquiry *inquiry)
{
    const GPtrArray *terms = inquiry->decision->rule->terms;
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));
    for (guint i = 0; i < terms->len; i++)
        wf_term_match(g_ptr_array_index(terms, i), inquiry->decision->document, spans);
    wf_mark_spans(inquiry->marks, spans, WF_TONE_CHOSEN);
}

static WfExplanation *answer(const WfInquiry *inquiry, GError **error)
{
    WfSnapshot *snapshot = inquiry->snapshot;
    const WfDecision *decision = inquiry->decision;
    g_autoptr(WfExplanation) explanation = g_new(WfExplanation, 1);
    *explanation = (WfExplanation){
        .verdict = wf_verdict_of(snapshot, decision),
        .cause = cause_name(decision->cause),
        .doubt = doubt_name(decision->doubt),
        .method = snapshot->model->method->name,
        .summary = wf_explain_summary(inquiry),
        .notes = wf_explain_notes(inquiry),
    };
    if (decision->cause == WF_CAUSE_RULE)
        mark_rule(inquiry);
    if (!make_side(inquiry, decision->guess, &explanation->chosen, error) ||
        !make_side(inquiry, inquiry->other, &explanation->other, error))
        return NULL;
    explanation->message = wf_marked_new(snapshot->txn, inquiry->digest, inquiry->marks);
    if (!wf_txn_check(snapshot->txn, error))
        return NULL;
    explanation->fixes = wf_explain_fixes(inquiry, explanation);
    return g_steal_pointer(&explanation);
}

static WfExplanation *explain(WfSnapshot *snapshot, const WfDigest *digest,
                              const WfQuestion *question, GError **error)
{
    const WfFolder *instead =
        question->instead ? wf_target_find(snapshot, question->instead, error) : NULL;
    if (question->instead && !instead)
        return NULL;
    gboolean then = question->as_it_came;
    if (then)
        wf_rewind_to(snapshot, &digest->id);
    g_autoptr(WfDecision) decision =
        wf_decide(snapshot, digest, then ? WF_DECIDE_AS_NEW : WF_DECIDE_AS_KNOWN);
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &digest->id);
    g_autoptr(WfLesson) lesson = then ? NULL : wf_lesson_get(snapshot->txn, &digest->id);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(WfHighlight));
    WfInquiry inquiry = {
        .snapshot = snapshot,
        .question = question,
        .digest = digest,
        .decision = decision,
        .example = example,
        .lesson = lesson,
        .instead = instead ? instead->id : WF_NO_FOLDER,
        .marks = marks,
    };
    inquiry.other = other_folder(&inquiry);
    return answer(&inquiry, error);
}

WfExplanation *wf_explain_message(WfMailbox *mailbox, GBytes *message, const WfQuestion *question,
                                  GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    g_autoptr(WfDigest) digest = snapshot ? wf_decision_read(snapshot, message, error) : NULL;
    return digest ? explain(snapshot, digest, question, error) : NULL;
}

WfExplanation *wf_explain_kept(WfMailbox *mailbox, const WfDigest *digest,
                               const WfQuestion *question, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    return snapshot ? explain(snapshot, digest, question, error) : NULL;
}
