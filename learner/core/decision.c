#include "learner/core/decision.h"

#include "learner/core/caution.h"
#include "learner/core/scoring.h"
#include "learner/core/targets.h"
#include "learner/image/match.h"
#include "learner/message.h"

#include <math.h>

static gboolean choose(WfDecision *decision, WfCause cause, guint32 folder, double confidence)
{
    decision->cause = cause;
    decision->guess = folder;
    decision->confidence = confidence;
    return TRUE;
}

static gboolean decide_by_user(WfSnapshot *snapshot, WfDecision *decision)
{
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &decision->document->digest->id);
    return example && example->label.basis >= WF_BASIS_MOVED &&
           wf_folders_get(snapshot->folders, example->label.folder) &&
           choose(decision, WF_CAUSE_USER, example->label.folder, 1);
}

/* For a rule that does not match: whether that is only because its "not:" cannot be vouched for. */
static gboolean is_unsettled(const WfRule *rule, const WfDocument *document)
{
    if (!document->pictures_missed && !document->unready_concepts &&
        !wf_digest_has_failed_document(document->digest))
        return FALSE;
    for (guint i = 0; i < rule->terms->len; i++)
        if (!wf_term_matches_what_was_seen(g_ptr_array_index(rule->terms, i), document))
            return FALSE;
    return TRUE;
}

static void note_unsettled(const WfSnapshot *snapshot, WfDecision *decision, const WfRule *rule,
                           guint number)
{
    decision->caution.unsettled_rule = number;
    if (decision->document->unready_concepts)
        decision->caution.unready_concept = wf_rule_unready_concept(rule, snapshot->txn);
}

static gboolean decide_by_rule(WfSnapshot *snapshot, WfDecision *decision)
{
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    guint32 unsettled_folder = WF_NO_FOLDER; /* the one that all unsettled rules name, if they do */
    for (guint i = 0; i < rules->len; i++) {
        const WfRule *rule = &g_array_index(rules, WfRule, i);
        guint cut_short = wf_document_searches_cut_short(decision->document);
        if (wf_rule_matches(rule, decision->document)) {
            /* The message then goes to the same folder whatever the unseen part holds. */
            if (rule->folder == unsettled_folder)
                decision->caution.unsettled_rule = 0;
            decision->rule = rule;
            decision->rule_number = i + 1;
            return choose(decision, WF_CAUSE_RULE, rule->folder, 1);
        }
        if (wf_document_searches_cut_short(decision->document) > cut_short) {
            decision->caution.untried_rule = i + 1;
        } else if (rule->folder != unsettled_folder && is_unsettled(rule, decision->document)) {
            unsettled_folder = decision->caution.unsettled_rule ? WF_NO_FOLDER : rule->folder;
            if (!decision->caution.unsettled_rule)
                note_unsettled(snapshot, decision, rule, i + 1);
        }
    }
    return FALSE;
}

static gboolean decide_by_habit(WfSnapshot *snapshot, WfDecision *decision)
{
    WfHabit habit = decision->prediction->habit;
    if (habit.kind == WF_HABIT_NONE || !wf_folders_get(snapshot->folders, habit.folder))
        return FALSE;
    double confidence = wf_model_habit_confidence(snapshot->model, habit.kind);
    /* A single message is enough to make a thread's habit. So it is followed only where such habits
     * have been right often enough in this mailbox. */
    if (habit.kind == WF_HABIT_THREAD &&
        (!snapshot->options.threads || confidence < snapshot->options.threshold))
        return FALSE;
    return choose(decision, WF_CAUSE_HABIT, habit.folder, confidence);
}

static gboolean decide_by_method(WfSnapshot *snapshot, WfDecision *decision)
{
    const WfPrediction *prediction = decision->prediction;
    return wf_folders_get(snapshot->folders, prediction->guess) &&
           choose(decision, WF_CAUSE_METHOD, prediction->guess, prediction->confidence);
}

static WfDoubt find_doubt(const WfSnapshot *snapshot, WfDecision *decision)
{
    if (decision->cause == WF_CAUSE_NONE ||
        (decision->cause == WF_CAUSE_METHOD && !decision->prediction->ready))
        return WF_DOUBT_TOO_LITTLE_MAIL;

    gboolean users_word = decision->cause == WF_CAUSE_USER || decision->cause == WF_CAUSE_RULE;
    WfBlock block = {0};
    if (!users_word)
        block = wf_model_block(snapshot->model, decision->prediction, decision->guess);
    decision->such_mail = block.such_mail;
    if (block.kind != WF_BLOCK_NONE)
        return WF_DOUBT_TAKEN_BACK;
    if (decision->cause == WF_CAUSE_METHOD && decision->confidence < snapshot->options.threshold)
        return WF_DOUBT_UNSURE;
    decision->hold =
        wf_target_hold(snapshot->folders, wf_folders_get(snapshot->folders, decision->guess));
    if (users_word ? wf_hold_is_firm(decision->hold) : decision->hold != WF_HOLD_NONE)
        return WF_DOUBT_HELD;
    return WF_DOUBT_NONE;
}

WfDigest *wf_decision_read(WfSnapshot *snapshot, GBytes *message, GError **error)
{
    gboolean wanted = wf_concepts_are_in_force(snapshot->txn);
    g_autoptr(WfDigest) digest =
        wf_digest_read(message, wanted ? WF_READ_PICTURES : WF_READ_TEXT, error);
    if (digest && wanted && !wf_snapshot_describe_pictures(snapshot, digest, error))
        return NULL;
    return g_steal_pointer(&digest);
}

WfDecision *wf_decide(WfSnapshot *snapshot, const WfDigest *digest, WfDecideMode mode)
{
    WfDecision *decision = g_new0(WfDecision, 1);
    decision->document = wf_snapshot_document(snapshot, digest);
    decision->document->is_read = (mode & WF_DECIDE_ONCE_READ) != 0;
    decision->document->author_doubted = wf_caution_doubts_author(snapshot, digest);
    WfScoringInput input = wf_scoring_input(wf_snapshot_user_rules(snapshot), decision->document);
    decision->prediction = wf_score(snapshot, &input, WF_SCORE_TO_DECIDE);
    decision->features = input.features;
    decision->keyword_scores = input.keyword_scores;

    gboolean decided = (!(mode & WF_DECIDE_AS_NEW) && decide_by_user(snapshot, decision)) ||
                       decide_by_rule(snapshot, decision) || decide_by_habit(snapshot, decision) ||
                       decide_by_method(snapshot, decision);
    if (!decided)
        choose(decision, WF_CAUSE_NONE, WF_NO_FOLDER, 0);
    decision->doubt = find_doubt(snapshot, decision);
    wf_caution_apply(snapshot, decision);
    return decision;
}

static gboolean is_among(const guint32 *folders, guint count, guint32 folder)
{
    while (count > 0 && folders[count - 1] != folder)
        count--;
    return count > 0;
}

GStrv wf_decision_choices(const WfSnapshot *snapshot, const WfDecision *decision)
{
    const WfPrediction *prediction = decision->prediction;
    GStrv names = g_new0(char *, WF_CHOICES + 1);
    guint32 chosen[WF_CHOICES];
    for (guint count = 0; count < WF_CHOICES; count++) {
        guint32 best = WF_NO_FOLDER;
        double best_score = -INFINITY;
        for (guint32 id = 0; id < prediction->limit; id++) {
            const WfFolder *folder = wf_folders_get(snapshot->folders, id);
            double score = id == decision->guess ? INFINITY : prediction->scores[id];
            if (folder && !folder->deleted && score > best_score && !is_among(chosen, count, id)) {
                best = id;
                best_score = score;
            }
        }
        if (best == WF_NO_FOLDER)
            break;
        chosen[count] = best;
        names[count] = g_strdup(wf_folders_name(snapshot->folders, best));
    }
    return names;
}

void wf_decision_free(WfDecision *decision)
{
    if (!decision)
        return;
    wf_keyword_scores_clear(&decision->keyword_scores);
    wf_prediction_free(decision->prediction);
    g_array_unref(decision->features);
    wf_document_free(decision->document);
    g_free(decision->caution.look_alike.usual_domain);
    g_free(decision);
}
