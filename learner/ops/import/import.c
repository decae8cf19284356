#include "learner/ops/import/scan.h"

#include "learner/core/change.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/places-lock.h"
#include "learner/core/size-limit.h"
#include "learner/core/targets.h"
#include "learner/core/training.h"
#include "learner/imap.h"
#include "learner/moves.h"
#include "learner/ops/import/pictures.h"
#include "learner/ops/sort/move-log.h"
#include "learner/store/handling.h"

#define PATHS_KEY "imported"

static WfOutcome outcome_of(WfTxn *txn, const WfExample *example, guint32 folder)
{
    if (example->label.basis < WF_BASIS_FILED)
        return example->reading == WF_READING_READ ? WF_OUTCOME_BACKLOG : WF_OUTCOME_UNSORTED;
    if (folder == WF_ARCHIVE_PLACE && wf_example_is_archived(example))
        folder = WF_INBOX_ID;
    if (example->label.folder != folder)
        return WF_OUTCOME_ELSEWHERE;
    if (example->label.basis == WF_BASIS_FILED)
        return example->accepted ? WF_OUTCOME_ACCEPTED : WF_OUTCOME_FILED;
    g_autoptr(WfLesson) lesson = folder == WF_INBOX_ID ? wf_lesson_get(txn, &example->id) : NULL;
    return lesson && lesson->head.neglected ? WF_OUTCOME_NEGLECTED : WF_OUTCOME_EXAMPLE;
}

/* Empties `copies`. */
static void count_outcomes(WfTxn *txn, const GPtrArray *examples, GHashTable *copies)
{
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        const GPtrArray *found = g_hash_table_lookup(copies, &example->id);
        const WfScanFolder *previous = NULL;
        for (guint k = 0; found && k < found->len; k++) {
            const WfScanFolder *folder = ((WfCopy *)g_ptr_array_index(found, k))->folder;
            folder->report->outcomes[folder == previous ? WF_OUTCOME_COPY
                                                        : outcome_of(txn, example, folder->id)]++;
            previous = folder;
        }
        g_hash_table_remove(copies, &example->id);
    }

    GHashTableIter rest;
    void *id;
    void *value;
    g_hash_table_iter_init(&rest, copies);
    while (g_hash_table_iter_next(&rest, &id, &value)) {
        WfOutcome outcome =
            wf_message_is_forgotten(txn, id) ? WF_OUTCOME_FORGOTTEN : WF_OUTCOME_DROPPED;
        if (wf_message_is_summary(txn, id))
            outcome = WF_OUTCOME_SUMMARY;
        const GPtrArray *found = value;
        for (guint k = 0; k < found->len; k++)
            ((WfCopy *)g_ptr_array_index(found, k))->folder->report->outcomes[outcome]++;
        g_hash_table_iter_remove(&rest);
    }
}

static void note_holds(const WfScan *scan, const WfFolders *folders)
{
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *found = g_ptr_array_index(scan->folders, i);
        const WfFolder *folder = wf_folders_get(folders, found->id);
        WfHold hold = folder ? wf_target_hold(folders, folder) : WF_HOLD_NONE;
        found->report->held = hold == WF_HOLD_NONE ? NULL : wf_hold_describe(hold);
    }
}

/* So that learn and rule can refuse a trash that only the server's flags show to be one. */
static void remember_roles(const WfScan *scan, WfTxn *txn)
{
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *folder = g_ptr_array_index(scan->folders, i);
        g_autofree char *name = wf_folder_name_clean(folder->report->name, NULL);
        gboolean is_special = folder->role != WF_ROLE_ORDINARY && folder->role != WF_ROLE_INBOX;
        if (name)
            wf_folder_role_put(txn, name, is_special ? folder->found->role : WF_ROLE_ORDINARY);
    }
}

static gboolean reconcile(WfScan *scan, WfSnapshot *snapshot, gboolean whole, GError **error)
{
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    g_autoptr(GHashTable) copies = wf_scan_by_message(scan);
    remember_roles(scan, snapshot->txn);
    wf_scan_look_into_trash(scan, snapshot->txn);
    wf_scan_take_over(scan, snapshot->txn, examples, copies, whole);
    if (!wf_scan_match_folders(scan, snapshot, examples, copies, error))
        return FALSE;
    wf_scan_update_places(scan, snapshot, examples, copies);
    wf_scan_prune_copies(scan, snapshot->txn, WF_TABLE_COPIES, scan->copies);

    wf_change_note_origin(snapshot, "import");
    snapshot->replay = WF_REPLAY_IF_DISORDERED;
    wf_size_limit_enforce(snapshot, examples);
    if (!wf_training_catch_up(snapshot, error))
        return FALSE;
    count_outcomes(snapshot->txn, examples, copies);
    note_holds(scan, snapshot->folders);
    return TRUE;
}

static void remember_paths(WfTxn *txn, const GPtrArray *sources, gboolean whole)
{
    g_autofree const char **paths = g_new0(const char *, sources->len + 1);
    for (guint i = 0; !whole && i < sources->len; i++)
        paths[i] = wf_source_path(g_ptr_array_index(sources, i));
    wf_txn_put_record(txn, WF_TABLE_META, wf_slice_text(PATHS_KEY),
                      g_variant_new_bytestring_array(paths, -1));
}

GStrv wf_import_last_paths(WfMailbox *mailbox)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    g_autoptr(GVariant) paths =
        txn ? wf_txn_get_record(txn, WF_TABLE_META, wf_slice_text(PATHS_KEY), "aay") : NULL;
    return paths ? g_variant_dup_bytestring_array(paths, NULL) : g_new0(char *, 1);
}

gboolean wf_import_last_was_imap(WfMailbox *mailbox)
{
    g_auto(GStrv) paths = wf_import_last_paths(mailbox);
    for (char **path = paths; *path; path++)
        if (wf_imap_is_url(*path))
            return TRUE;
    return FALSE;
}

static WfImported *import(WfMailbox *mailbox, const GPtrArray *sources, gboolean whole,
                          WfProgressFunc progress, GError **error)
{
    /* The spool and the move log know more about a move than can be seen afterwards. */
    guint taught;
    g_autoptr(WfPlacesLock) lock =
        wf_moves_learn(mailbox, &taught, error) ? wf_places_lock(mailbox, error) : NULL;
    if (!lock || !wf_move_log_recover(mailbox, error))
        return NULL;
    g_autoptr(WfScan) scan = wf_scan_new(mailbox->settings, sources);
    if (!wf_scan_read_sent(scan, mailbox, error) || !wf_scan_read(scan, mailbox, progress, error) ||
        !wf_scan_check(scan, error))
        return NULL;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return NULL;
    snapshot->progress = progress;
    remember_paths(snapshot->txn, sources, whole);
    if (!reconcile(scan, snapshot, whole, error) || !wf_change_commit_unrecorded(snapshot, error))
        return NULL;
    /* Pictures can take long, and nothing else need wait for them. */
    g_clear_pointer(&snapshot, wf_snapshot_free);
    g_clear_pointer(&lock, wf_places_unlock);
    wf_scan_follow_pictures(scan, mailbox, progress);
    return g_steal_pointer(&scan->report);
}

WfImported *wf_import(WfMailbox *mailbox, char **paths, WfProgressFunc progress, GError **error)
{
    g_autoptr(GPtrArray) sources = wf_sources_open(paths, error);
    return sources ? import(mailbox, sources, FALSE, progress, error) : NULL;
}

WfImported *wf_import_sources(WfMailbox *mailbox, const GPtrArray *sources, WfProgressFunc progress,
                              GError **error)
{
    return import(mailbox, sources, FALSE, progress, error);
}

WfImported *wf_import_source(WfMailbox *mailbox, const WfSource *source, WfProgressFunc progress,
                             GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, (void *)source);
    return import(mailbox, sources, FALSE, progress, error);
}

WfImported *wf_import_whole(WfMailbox *mailbox, const WfSource *source, WfProgressFunc progress,
                            GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, (void *)source);
    return import(mailbox, sources, TRUE, progress, error);
}
