#include "learner/cotrain.h"

#include "learner/core/decision.h"
#include "learner/core/edit.h"
#include "learner/core/intake.h"
#include "learner/core/training.h"

#include <math.h>

/* Turns scores into the paper's confidence: a lead of 1, a sure guess, gives odds of 150 to 1. */
#define SHARPNESS 5.0

typedef struct {
    WfEdit edit;
    const GPtrArray *digests;
    WfProgressFunc progress;
    WfCotrained *report;
} CotrainEdit;

typedef struct {
    WfId id;
    WfDigest *digest; /* borrowed; NULL for a message that is kept */
    guint32 folder;
    double score;
} Candidate;

void wf_cotrained_clear(WfCotrained *cotrained)
{
    g_clear_pointer(&cotrained->folders, g_array_unref);
}

/* Returns how many there were. */
static guint drop_guesses(WfSnapshot *snapshot, const GPtrArray *examples)
{
    guint count = 0;
    for (guint i = 0; i < examples->len; i++) {
        WfExample *example = g_ptr_array_index(examples, i);
        if (example->label.basis == WF_BASIS_GUESSED) {
            wf_snapshot_relabel(snapshot, example, WF_NO_LABEL);
            count++;
        }
    }
    return count;
}

static GArray *kept_candidates(const GPtrArray *examples)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = examples->len; i-- > 0 && candidates->len < WF_COTRAIN_MESSAGES;) {
        const WfExample *example = g_ptr_array_index(examples, i);
        Candidate candidate = {.id = example->id};
        if (example->label.basis == WF_BASIS_NONE && !example->expired)
            g_array_append_val(candidates, candidate);
    }
    return candidates;
}

static GArray *given_candidates(WfTxn *txn, const GPtrArray *digests)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autoptr(GHashTable) seen = g_hash_table_new(wf_id_hash, wf_id_equal);
    for (guint i = 0; i < digests->len; i++) {
        WfDigest *digest = g_ptr_array_index(digests, i);
        g_autoptr(WfExample) example = wf_example_get(txn, &digest->id);
        Candidate candidate = {.id = digest->id, .digest = digest};
        if ((!example || example->label.basis == WF_BASIS_NONE) &&
            !wf_message_is_forgotten(txn, &digest->id) && g_hash_table_add(seen, &digest->id))
            g_array_append_val(candidates, candidate);
    }
    return candidates;
}

/* FolderScore = matching keywords x confidence. The message's score is the best less the next. */
static void score_by_keywords(const WfDecision *decision, double unit, Candidate *candidate)
{
    const WfPrediction *prediction = decision->prediction;
    g_autofree guint *matches = g_new0(guint, prediction->limit);
    for (guint i = 0; i < decision->keyword_scores.hits->len; i++) {
        const WfKeyword *keyword =
            g_array_index(decision->keyword_scores.hits, WfKeywordHit, i).keyword;
        if (wf_keyword_is_for(keyword))
            matches[keyword->folder]++;
    }
    double total = 0;
    double best = 0;
    double next = 0;
    for (guint32 folder = 0; folder < prediction->limit; folder++) {
        double odds = exp(SHARPNESS / unit *
                          (prediction->scores[folder] - prediction->scores[prediction->guess]));
        double score = matches[folder] * odds;
        total += odds;
        next = fmax(next, fmin(best, score));
        if (score > best) {
            best = score;
            candidate->folder = folder;
        }
    }
    candidate->score = (best - next) / total;
}

static void judge(WfSnapshot *snapshot, Candidate *candidate)
{
    g_autoptr(WfDigest) kept =
        candidate->digest ? NULL : wf_digest_get(snapshot->txn, &candidate->id);
    const WfDigest *digest = kept ? kept : candidate->digest;
    g_autoptr(WfDecision) decision = digest ? wf_decide(snapshot, digest, WF_DECIDE_AS_NEW) : NULL;
    candidate->folder = WF_NO_FOLDER;
    if (!decision || decision->prediction->guess == WF_NO_FOLDER)
        return;
    score_by_keywords(decision, snapshot->model->method->unit, candidate);
    /* A keyword may be wrong. So a guess must not contradict the user's rules, habits or rescues,
     * nor what their sorted mail makes likely. */
    gboolean settled = decision->cause != WF_CAUSE_METHOD ||
                       (wf_model_is_ready(snapshot->model) && decision->confidence > 0.5);
    gboolean agrees = decision->guess == candidate->folder;
    if (agrees ? decision->doubt == WF_DOUBT_TAKEN_BACK : settled)
        candidate->score = 0;
}

static int compare_surest_first(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->score != second->score)
        return first->score > second->score ? -1 : 1;
    return memcmp(&first->id, &second->id, sizeof first->id);
}

/* `counts` receives the guesses by folder. */
static void guess(WfSnapshot *snapshot, GArray *candidates, guint *counts, WfCotrained *report)
{
    g_array_sort(candidates, compare_surest_first);
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        report->matched += candidate->folder != WF_NO_FOLDER;
        if (candidate->score <= 0 || counts[candidate->folder] == WF_COTRAIN_GUESSES_EACH)
            continue;
        g_autoptr(WfExample) example = candidate->digest
                                           ? wf_intake_message(snapshot, candidate->digest, 0, NULL)
                                           : wf_example_get(snapshot->txn, &candidate->id);
        wf_snapshot_relabel(snapshot, example,
                            (WfLabel){candidate->folder, WF_BASIS_GUESSED, 0, WF_NO_FOLDER});
        counts[candidate->folder]++;
        report->guesses++;
    }
}

static void clear_guessed(void *guessed)
{
    g_free(((WfGuessed *)guessed)->folder);
}

static int compare_by_name(const void *a, const void *b)
{
    return strcmp(((const WfGuessed *)a)->folder, ((const WfGuessed *)b)->folder);
}

static void report_folders(WfSnapshot *snapshot, const guint *counts, WfCotrained *report)
{
    const GArray *keywords = wf_snapshot_user_rules(snapshot)->keywords;
    g_autofree guint8 *listed = g_new0(guint8, wf_folders_limit(snapshot->folders));
    report->folders = g_array_new(FALSE, FALSE, sizeof(WfGuessed));
    g_array_set_clear_func(report->folders, clear_guessed);
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        report->keywords += wf_keyword_is_for(keyword);
        if (!wf_keyword_is_for(keyword) || listed[keyword->folder])
            continue;
        listed[keyword->folder] = TRUE;
        WfGuessed guessed = {g_strdup(wf_folders_name(snapshot->folders, keyword->folder)),
                             counts[keyword->folder]};
        g_array_append_val(report->folders, guessed);
    }
    g_array_sort(report->folders, compare_by_name);
}

static gboolean apply(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    CotrainEdit *self = (CotrainEdit *)edit;
    WfCotrained *report = self->report;
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);

    /* The old guesses must have no say in choosing the new. */
    report->replaced = drop_guesses(snapshot, examples);
    snapshot->progress = self->progress;
    snapshot->replay = report->replaced ? WF_REPLAY_ALWAYS : WF_REPLAY_NEVER;
    if (!wf_training_catch_up(snapshot, error))
        return FALSE;

    g_autoptr(GArray) candidates =
        self->digests ? given_candidates(snapshot->txn, self->digests) : kept_candidates(examples);
    for (guint i = 0; i < candidates->len; i++)
        judge(snapshot, &g_array_index(candidates, Candidate, i));
    g_autofree guint *counts = g_new0(guint, wf_folders_limit(snapshot->folders));
    report->unsorted = candidates->len;
    guess(snapshot, candidates, counts, report);
    report_folders(snapshot, counts, report);

    snapshot->replay = report->guesses ? WF_REPLAY_ALWAYS : WF_REPLAY_NEVER;
    edit->description = g_strdup("cotrain");
    return TRUE;
}

gboolean wf_cotrain(WfMailbox *mailbox, const GPtrArray *digests, WfProgressFunc progress,
                    WfCotrained *cotrained, WfPreview *preview, GError **error)
{
    CotrainEdit self = {{.apply = apply}, digests, progress, cotrained};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}
