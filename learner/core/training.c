#include "learner/core/training.h"

#include "learner/core/constraints.h"
#include "learner/core/scoring.h"
#include "learner/core/senders.h"
#include "learner/store/fingerprints.h"

/* Features are found for this many examples at a time, on all cores, and then learned in order. */
#define BATCH 256

/* A replay is worth its time once more than one example in this many is out of order. */
#define DISORDER_ONE_IN 50

typedef struct {
    WfDigest *digest;
    WfScoringInput input;
} Prepared;

typedef struct {
    GPtrArray *languages; /* one for each worker */
    const WfUserRules *user_rules;
    Prepared items[BATCH];
} Batch;

static void prepare(guint item, guint worker, void *data)
{
    Batch *batch = data;
    Prepared *prepared = &batch->items[item];
    if (!prepared->digest)
        return;
    g_autoptr(WfDocument) document =
        wf_document_new(prepared->digest, g_ptr_array_index(batch->languages, worker));
    prepared->input = wf_scoring_input(batch->user_rules, document);
}

static void learn(WfSnapshot *snapshot, const WfExample *example, const WfScoringInput *from_digest)
{
    WfScoringInput input = *from_digest;
    /* An expired message's digest has lost its words. Keywords cannot be matched without them. */
    g_auto(WfFingerprint) fingerprint = {0};
    g_autoptr(GArray) no_hits = NULL;
    if (example->expired && wf_fingerprint_get(snapshot->txn, &example->id, &fingerprint)) {
        no_hits = g_array_new(FALSE, FALSE, sizeof(WfKeywordHit));
        input = (WfScoringInput){fingerprint.features,
                                 fingerprint.filing_keys,
                                 fingerprint.traits,
                                 {.hits = no_hits, .overturned = WF_NO_FOLDER},
                                 FALSE};
    }
    g_autoptr(WfPrediction) prediction = wf_score(snapshot, &input, WF_SCORE_TO_LEARN);
    if (wf_model_learn(snapshot->model, example, prediction) &&
        example->label.basis != WF_BASIS_GUESSED)
        wf_keyword_scores_grade(&input.keyword_scores, snapshot->txn, example->label.folder);
}

void wf_training_learn_decided(WfSnapshot *snapshot, const WfExample *example,
                               const WfDecision *decision)
{
    WfScoringInput input = {decision->features, decision->prediction->histories.filing_keys,
                            wf_traits_of(decision->document->digest), decision->keyword_scores,
                            decision->prediction->lists_words};
    learn(snapshot, example, &input);
    wf_senders_learn(snapshot->txn, example, decision->document->digest);
}

static void learn_prepared(WfSnapshot *snapshot, const WfExample *example, Prepared *prepared)
{
    if (!prepared->digest) {
        wf_txn_damaged(snapshot->txn, "a message");
        return;
    }
    learn(snapshot, example, &prepared->input);
    wf_senders_learn(snapshot->txn, example, prepared->digest);
    wf_scoring_input_clear(&prepared->input);
    wf_digest_free(prepared->digest);
}

gboolean wf_training_learn(WfSnapshot *snapshot, const GPtrArray *examples, GError **error)
{
    g_autoptr(GPtrArray) languages = wf_snapshot_languages(snapshot, examples->len, error);
    if (!languages)
        return FALSE;

    Batch batch = {.languages = languages, .user_rules = wf_snapshot_user_rules(snapshot)};
    for (guint done = 0; done < examples->len; done += BATCH) {
        WfExample **first = (WfExample **)examples->pdata + done;
        guint count = MIN(BATCH, examples->len - done);
        for (guint i = 0; i < count; i++)
            batch.items[i] = (Prepared){.digest = wf_digest_get(snapshot->txn, &first[i]->id)};
        wf_parallel_for(count, prepare, &batch);
        for (guint i = 0; i < count; i++)
            learn_prepared(snapshot, first[i], &batch.items[i]);
        if (snapshot->progress)
            snapshot->progress("Learning", done + count, examples->len);
    }
    return wf_txn_check(snapshot->txn, error);
}

gboolean wf_example_is_learnable(const WfSnapshot *snapshot, const WfExample *example)
{
    WfBasis basis = example->label.basis;
    return basis != WF_BASIS_NONE && (basis != WF_BASIS_FILED || example->accepted) &&
           wf_folders_get(snapshot->folders, example->label.folder);
}

/* Guesses come first, so that what the user did has the last word. */
static int compare_for_learning(const void *a, const void *b)
{
    gboolean a_guessed = (*(WfExample *const *)a)->label.basis == WF_BASIS_GUESSED;
    gboolean b_guessed = (*(WfExample *const *)b)->label.basis == WF_BASIS_GUESSED;
    return a_guessed != b_guessed ? b_guessed - a_guessed : wf_example_compare(a, b);
}

static gboolean learn_in_order(WfSnapshot *snapshot, const GPtrArray *examples, GError **error)
{
    g_autoptr(GPtrArray) learnable = g_ptr_array_new();
    for (guint i = 0; i < examples->len; i++)
        if (wf_example_is_learnable(snapshot, g_ptr_array_index(examples, i)))
            g_ptr_array_add(learnable, g_ptr_array_index(examples, i));
    g_ptr_array_sort(learnable, compare_for_learning);
    return wf_training_learn(snapshot, learnable, error);
}

static guint64 settings_hash_of(WfSnapshot *snapshot)
{
    guint64 settings_hash =
        wf_hash_text(WF_FEATURES_VERSION, wf_snapshot_chosen_language(snapshot));
    settings_hash = wf_hash_text(settings_hash, snapshot->options.method->name);
    if (snapshot->options.method != &wf_method_ripper)
        return settings_hash;

    /* A rule that rested on a word which is now ignored has to be replaced, not just weakened. */
    const GArray *keywords = wf_snapshot_user_rules(snapshot)->keywords;
    for (guint i = 0; i < keywords->len; i++) {
        const WfKeyword *keyword = &g_array_index(keywords, WfKeyword, i);
        if (keyword->emphasis == WF_EMPHASIS_IGNORED)
            settings_hash = wf_hash_text(settings_hash, wf_term_text(keyword->term));
    }
    return settings_hash;
}

void wf_training_refresh(WfSnapshot *snapshot, WfRefresh when)
{
    wf_model_refresh(snapshot->model, when);
    wf_constraints_solve(snapshot);
}

/* Drops all but the newest `most` that teach anything. `examples` is in order of arrival. */
static void keep_newest(const WfSnapshot *snapshot, GPtrArray *examples, guint most)
{
    guint first = examples->len;
    for (guint kept = 0; first > 0 && kept < most;)
        kept += wf_example_is_learnable(snapshot, g_ptr_array_index(examples, --first));
    g_ptr_array_remove_range(examples, 0, first);
}

gboolean wf_training_replay(WfSnapshot *snapshot, guint most, GError **error)
{
    if (!wf_snapshot_use_language(snapshot, wf_snapshot_chosen_language(snapshot), error))
        return FALSE;
    wf_model_reset(snapshot->model, settings_hash_of(snapshot),
                   wf_language_name(snapshot->language), snapshot->options.method);
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    keep_newest(snapshot, examples, most);
    if (!learn_in_order(snapshot, examples, error))
        return FALSE;
    wf_training_refresh(snapshot, WF_REFRESH_IF_CHANGED);
    return TRUE;
}

/* Those of the relabelled messages that are still kept, each once. */
static GPtrArray *load_examples(WfTxn *txn, const GArray *ids)
{
    GPtrArray *examples = g_ptr_array_new_with_free_func((GDestroyNotify)wf_example_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(wf_id_hash, wf_id_equal);
    for (guint i = 0; i < ids->len; i++) {
        WfId *id = &g_array_index(ids, WfId, i);
        WfExample *example = g_hash_table_add(seen, id) ? wf_example_get(txn, id) : NULL;
        if (example)
            g_ptr_array_add(examples, example);
    }
    return examples;
}

static gboolean would_be_disordered(const WfSnapshot *snapshot, const GPtrArray *examples)
{
    const WfModelState *state = &snapshot->model->state;
    guint late = 0;
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        late += example->arrived < state->newest;
    }
    return examples->len > 0 && state->disorder + late > state->examples / DISORDER_ONE_IN;
}

gboolean wf_training_catch_up(WfSnapshot *snapshot, GError **error)
{
    g_autoptr(GArray) ids = snapshot->relabelled;
    WfReplay when = snapshot->replay;
    snapshot->relabelled = g_array_new(FALSE, FALSE, sizeof(WfId));
    snapshot->replay = WF_REPLAY_NEVER;
    if (when == WF_REPLAY_ALWAYS ||
        snapshot->model->state.settings_hash != settings_hash_of(snapshot))
        return wf_training_replay(snapshot, G_MAXUINT, error);

    g_autoptr(GPtrArray) examples = load_examples(snapshot->txn, ids);
    if (when == WF_REPLAY_IF_DISORDERED && would_be_disordered(snapshot, examples))
        return wf_training_replay(snapshot, G_MAXUINT, error);
    for (guint i = 0; i < ids->len; i++) {
        g_autoptr(WfLesson) lesson = wf_lesson_get(snapshot->txn, &g_array_index(ids, WfId, i));
        if (lesson)
            wf_model_unlearn(snapshot->model, lesson);
    }
    if (!learn_in_order(snapshot, examples, error))
        return FALSE;
    wf_training_refresh(snapshot,
                        when == WF_REPLAY_NEVER ? WF_REFRESH_IF_OUTGROWN : WF_REFRESH_IF_CHANGED);
    return TRUE;
}
