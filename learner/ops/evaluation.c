#include "learner/evaluation.h"

#include "learner/core/decision.h"
#include "learner/core/targets.h"
#include "learner/core/training.h"
#include "learner/folder-name.h"
#include "learner/ops/confusions.h"
#include "learner/ops/import/scan.h"

#define PROGRESS_STEP 64

static void clear_folder(void *folder)
{
    g_free(((WfFolderScore *)folder)->name);
}

static void free_method(void *data)
{
    WfMethodScore *method = data;
    g_array_unref(method->folders);
    g_array_unref(method->confusions);
    g_free(method);
}

void wf_evaluation_free(WfEvaluation *evaluation)
{
    if (!evaluation)
        return;
    g_ptr_array_unref(evaluation->methods);
    g_ptr_array_unref(evaluation->skipped);
    g_ptr_array_unref(evaluation->problems);
    g_free(evaluation);
}

static gboolean has_records(WfTxn *txn, WfTable table)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    return wf_cursor_next(cursor, NULL, NULL);
}

static WfEvaluation *evaluation_new(const WfScan *scan, const WfSnapshot *snapshot)
{
    WfTxn *txn = snapshot->txn;
    WfEvaluation *evaluation = g_new0(WfEvaluation, 1);
    evaluation->methods = g_ptr_array_new_with_free_func(free_method);
    evaluation->problems = g_ptr_array_ref(scan->report->problems);
    evaluation->skipped = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < scan->report->folders->len; i++) {
        const WfImportedFolder *folder = g_ptr_array_index(scan->report->folders, i);
        if (folder->skipped)
            g_ptr_array_add(evaluation->skipped, g_strdup(folder->name));
    }
    for (guint32 id = 0; id < wf_folders_limit(snapshot->folders); id++) {
        const WfFolder *folder = wf_folders_get(snapshot->folders, id);
        evaluation->personal |= folder && folder->choice != WF_CHOICE_NONE;
    }
    evaluation->personal |= has_records(txn, WF_TABLE_OPTIONS) ||
                            has_records(txn, WF_TABLE_KEYWORDS) || has_records(txn, WF_TABLE_RULES);
    return evaluation;
}

/* Imports into the snapshot, in place of the mail that it had. Returns a new array of the WfExample
 * to try, by date, which the snapshot itself no longer has: it learns only what it is handed. */
static GPtrArray *take_in(WfScan *scan, WfSnapshot *snapshot, WfEvaluation *evaluation,
                          GError **error)
{
    wf_txn_clear(snapshot->txn, WF_TABLE_EXAMPLES);
    wf_txn_clear(snapshot->txn, WF_TABLE_DIGESTS);
    wf_scan_read_all(scan, snapshot);
    if (!wf_scan_check(scan, error))
        return NULL;
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    g_autoptr(GHashTable) copies = wf_scan_by_message(scan);
    if (!wf_scan_match_folders(scan, snapshot, examples, copies, error))
        return NULL;
    wf_scan_update_places(scan, snapshot, examples, copies);
    wf_txn_clear(snapshot->txn, WF_TABLE_EXAMPLES);

    GPtrArray *sorted = g_ptr_array_new_with_free_func((GDestroyNotify)wf_example_free);
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        evaluation->unsorted += example->label.basis == WF_BASIS_NONE;
        evaluation->filed_by_us += example->label.basis == WF_BASIS_FILED;
        if (wf_example_is_learnable(snapshot, example))
            g_ptr_array_add(sorted, g_steal_pointer(&examples->pdata[i]));
    }
    return sorted;
}

static gboolean start_afresh(WfSnapshot *snapshot, const WfMethod *method, GError **error)
{
    /* A folder that is idle today was not idle then. */
    for (guint32 id = 0; id < wf_folders_limit(snapshot->folders); id++)
        if (wf_folders_get(snapshot->folders, id))
            wf_folders_get(snapshot->folders, id)->newest = 0;
    snapshot->options.method = method;
    snapshot->replay = WF_REPLAY_ALWAYS;
    return wf_training_catch_up(snapshot, error);
}

typedef struct {
    WfMethodScore *method;
    WfScore *folders; /* by id */
    WfConfusions *confusions;
} Marking;

/* The message counts towards the score of its own folder, and a filing counts towards that of the
 * folder that it was filed in. The two may be the same. */
static void count(WfScore *own, WfScore *target, guint32 belongs, const WfDecision *decision)
{
    guint32 folder = wf_decision_folder(decision);
    own->messages++;
    own->right += decision->guess == belongs;
    target->filed += folder != WF_INBOX_ID;
    target->filed_right += folder != WF_INBOX_ID && folder == belongs;
}

static void mark(const WfExample *example, const WfDecision *decision, gboolean is_latest,
                 const Marking *marking)
{
    WfMethodScore *method = marking->method;
    wf_dates_add(&method->dates, example->arrived);
    if (is_latest)
        wf_dates_add(&method->latest_dates, example->arrived);
    guint32 belongs = example->label.folder;
    guint32 folder = wf_decision_folder(decision);
    count(&method->all, &method->all, belongs, decision);
    count(&marking->folders[belongs], &marking->folders[folder], belongs, decision);
    if (is_latest)
        count(&method->latest, &method->latest, belongs, decision);
    method->filed_from_inbox += belongs == WF_INBOX_ID && folder != WF_INBOX_ID;
    wf_confusions_add(marking->confusions, belongs, decision->guess, folder != WF_INBOX_ID);
}

static void try_one(WfSnapshot *snapshot, const WfExample *example, gboolean is_latest,
                    const Marking *marking)
{
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &example->id);
    g_autoptr(WfDecision) decision = wf_decide(snapshot, digest, WF_DECIDE_AS_NEW);
    /* It would be no test to ask where we put a message ourselves. */
    if (example->label.basis != WF_BASIS_FILED)
        mark(example, decision, is_latest, marking);
    wf_training_learn_decided(snapshot, example, decision);
    wf_folders_get(snapshot->folders, example->label.folder)->newest = example->arrived;
}

static int compare_folders(const void *a, const void *b)
{
    return wf_folder_name_compare(((const WfFolderScore *)a)->name,
                                  ((const WfFolderScore *)b)->name);
}

static GArray *list_folders(const WfFolders *folders, const WfScore *scores)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(WfFolderScore));
    g_array_set_clear_func(list, clear_folder);
    for (guint32 id = 0; id < wf_folders_limit(folders); id++) {
        if (scores[id].messages + scores[id].filed == 0)
            continue;
        const WfFolder *folder = wf_folders_get(folders, id);
        WfHold hold = wf_target_hold(folders, folder);
        gboolean always_held = hold != WF_HOLD_NONE && hold != WF_HOLD_IDLE;
        WfFolderScore row = {g_strdup(folder->name), always_held ? wf_hold_describe(hold) : NULL,
                             scores[id]};
        g_array_append_val(list, row);
    }
    g_array_sort(list, compare_folders);
    return list;
}

static WfMethodScore *try_all(WfSnapshot *snapshot, const GPtrArray *examples)
{
    WfMethodScore *method = g_new0(WfMethodScore, 1);
    g_autofree WfScore *folders = g_new0(WfScore, wf_folders_limit(snapshot->folders));
    g_autoptr(WfConfusions) confusions = wf_confusions_new();
    Marking marking = {method, folders, confusions};
    method->method = snapshot->model->method->name;
    g_autofree char *stage = g_strconcat("Trying ", method->method, NULL);
    for (guint i = 0; i < examples->len; i++) {
        try_one(snapshot, g_ptr_array_index(examples, i), i >= examples->len - examples->len / 4,
                &marking);
        if (snapshot->progress && i % PROGRESS_STEP == 0)
            snapshot->progress(stage, i, examples->len);
    }
    method->folders = list_folders(snapshot->folders, folders);
    method->confusions = wf_confusions_list(confusions, snapshot->folders);
    return method;
}

WfEvaluation *wf_evaluate(WfMailbox *mailbox, char **paths, const char *method,
                          WfProgressFunc progress, GError **error)
{
    const WfMethod *only = method ? wf_method_find(method, error) : NULL;
    g_autoptr(WfSnapshot) snapshot =
        only || !method ? wf_snapshot_take(mailbox, WF_TXN_READ, error) : NULL;
    g_autoptr(GPtrArray) sources = snapshot ? wf_sources_open(paths, error) : NULL;
    g_autoptr(WfScan) scan = sources ? wf_scan_new(snapshot->settings, sources) : NULL;
    if (!scan)
        return NULL;
    snapshot->progress = progress;
    g_autoptr(WfEvaluation) evaluation = evaluation_new(scan, snapshot);
    g_autoptr(GPtrArray) examples = take_in(scan, snapshot, evaluation, error);
    if (!examples)
        return NULL;

    const WfMethod *in_use = snapshot->options.method;
    for (const WfMethod *const *each = wf_methods(); *each; each++) {
        if (only && *each != only)
            continue;
        if (!start_afresh(snapshot, *each, error))
            return NULL;
        WfMethodScore *score = try_all(snapshot, examples);
        score->in_use = *each == in_use;
        g_ptr_array_insert(evaluation->methods, score->in_use ? 0 : -1, score);
    }
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&evaluation) : NULL;
}
