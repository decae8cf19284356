#include "learner/history.h"

#include "learner/core/change.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/places-lock.h"
#include "learner/core/user-rules.h"
#include "learner/error.h"
#include "learner/image/models.h"
#include "learner/ops/sort/move-log.h"
#include "learner/store/journal.h"

void wf_history_entry_free(WfHistoryEntry *entry)
{
    if (!entry)
        return;
    g_free(entry->description);
    g_free(entry->subject);
    g_free(entry);
}

static WfHistoryEntry *entry_of(WfTxn *txn, const WfJournalEntry *action, gboolean is_newest)
{
    gboolean moved_mail = is_newest && wf_journal_changed(txn, action->number, WF_TABLE_SORTED);
    g_autoptr(WfDigest) digest = action->has_message ? wf_digest_get(txn, &action->message) : NULL;
    WfHistoryEntry *entry = g_new(WfHistoryEntry, 1);
    *entry = (WfHistoryEntry){action->number, action->time, g_strdup(action->description),
                              digest && *digest->subject ? g_strdup(digest->subject) : NULL,
                              moved_mail ? wf_move_log_count_latest(txn) : 0};
    return entry;
}

GPtrArray *wf_history(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GArray) actions = wf_journal_list(snapshot->txn);
    g_autoptr(GPtrArray) entries =
        g_ptr_array_new_with_free_func((GDestroyNotify)wf_history_entry_free);
    for (guint i = 0; i < actions->len; i++)
        g_ptr_array_add(
            entries, entry_of(snapshot->txn, &g_array_index(actions, WfJournalEntry, i), i == 0));
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&entries) : NULL;
}

typedef struct {
    WfSnapshot *snapshot;
    gboolean exact;
} Undoing;

/* Only the label goes back: where the message lies is for `import` to say. */
static void put_back_example(WfSnapshot *snapshot, WfSlice key, const WfSlice *before)
{
    WfId id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return;
    g_autoptr(WfExample) now = wf_example_get(snapshot->txn, &id);
    if (!now)
        return;
    g_autoptr(WfExample) old = before ? wf_example_decode(&id, *before) : wf_example_new(&id);
    wf_snapshot_relabel(snapshot, now, old->label);
    if (!before && now->places->len == 0)
        wf_example_delete(snapshot->txn, &id);
}

/* An import may have found the message meanwhile, which would keep it. */
static void forget_again(WfSnapshot *snapshot, WfSlice key)
{
    WfId id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return;
    wf_example_delete(snapshot->txn, &id);
    wf_message_set_forgotten(snapshot->txn, &id, TRUE);
}

static gboolean put_back(WfTable table, WfSlice key, const WfSlice *before, void *data)
{
    const Undoing *undoing = data;
    WfTxn *txn = undoing->snapshot->txn;
    if (table == WF_TABLE_EXAMPLES)
        put_back_example(undoing->snapshot, key, before);
    else if (table == WF_TABLE_FOLDERS)
        wf_folder_put_back(txn, key, before, !undoing->exact);
    else if (table == WF_TABLE_FORGOTTEN && before)
        forget_again(undoing->snapshot, key);
    else if (table != WF_TABLE_DIGESTS) /* a digest goes with its example */
        wf_journal_put_back(table, key, before, txn);
    return TRUE;
}

static gboolean reverse(WfSnapshot *snapshot, const WfMailbox *mailbox, guint32 number,
                        GError **error)
{
    Undoing undoing = {snapshot, wf_journal_has_model(snapshot->txn, number)};
    guint ignored = wf_keywords_count_ignored(wf_snapshot_user_rules(snapshot)->keywords);
    g_autoptr(GVariant) last_sort = wf_move_log_latest(snapshot->txn);
    wf_journal_take(snapshot->txn, number, put_back, &undoing);
    g_autoptr(GVariant) sort_left = wf_move_log_latest(snapshot->txn);
    gboolean was_sort = last_sort && !(sort_left && g_variant_equal(last_sort, sort_left));
    if (was_sort && !wf_move_log_reverse(mailbox, last_sort, error))
        return FALSE;
    wf_models_catch_up(snapshot->txn, NULL);
    if (!wf_snapshot_reload(snapshot, error))
        return FALSE;
    if (undoing.exact && !snapshot->model->outdated)
        return wf_txn_commit(snapshot->txn, error);
    snapshot->replay = snapshot->relabelled->len > 1 ? WF_REPLAY_IF_DISORDERED : WF_REPLAY_NEVER;
    if (wf_keywords_count_ignored(wf_snapshot_user_rules(snapshot)->keywords) < ignored)
        snapshot->replay = WF_REPLAY_ALWAYS;
    return wf_change_commit_unrecorded(snapshot, error);
}

static WfHistoryEntry *undo_newest(WfMailbox *mailbox, guint number, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GArray) actions = wf_journal_list(snapshot->txn);
    const WfJournalEntry *newest =
        actions->len > 0 ? &g_array_index(actions, WfJournalEntry, 0) : NULL;
    if (!newest || (number && newest->number != number)) {
        wf_fail(error, WF_ERROR_USAGE, "%s",
                newest ? "that is no longer the last change" : "there is nothing to undo");
        return NULL;
    }
    g_autoptr(WfHistoryEntry) entry = entry_of(snapshot->txn, newest, TRUE);
    return reverse(snapshot, mailbox, newest->number, error) ? g_steal_pointer(&entry) : NULL;
}

WfHistoryEntry *wf_undo(WfMailbox *mailbox, guint number, GError **error)
{
    /* Only a mailbox in which we have moved mail can have moves to take back, and so needs the lock
     * that imports hold. */
    if (!wf_move_log_is_used(mailbox))
        return undo_newest(mailbox, number, error);
    g_autoptr(WfPlacesLock) lock = wf_places_lock(mailbox, error);
    g_autoptr(WfHistoryEntry) entry =
        lock && wf_move_log_recover(mailbox, error) ? undo_newest(mailbox, number, error) : NULL;
    return entry && wf_move_log_recover(mailbox, error) ? g_steal_pointer(&entry) : NULL;
}

static WfHistoryEntry *entry_of_filing(WfTxn *txn, GVariant *stored)
{
    g_autoptr(WfMoveRecord) record = wf_move_log_decode(stored);
    guint count = record->entries->len;
    g_autoptr(WfDigest) digest =
        count == 1 ? wf_digest_get(txn, &g_array_index(record->entries, WfMoveEntry, 0).id) : NULL;
    WfHistoryEntry *entry = g_new(WfHistoryEntry, 1);
    *entry = (WfHistoryEntry){0, record->time / G_USEC_PER_SEC, wf_move_log_describe(record),
                              digest && *digest->subject ? g_strdup(digest->subject) : NULL, count};
    return entry;
}

static WfHistoryEntry *undo_last_filing(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GVariant) stored = wf_move_log_last_filing(snapshot->txn);
    if (!stored) {
        wf_fail(error, WF_ERROR_USAGE, "there is no filing to undo");
        return NULL;
    }
    g_autoptr(WfHistoryEntry) entry = entry_of_filing(snapshot->txn, stored);
    if (!wf_move_log_reverse(mailbox, stored, error))
        return NULL;
    wf_move_log_drop_last_filing(snapshot->txn);
    return wf_change_commit_unrecorded(snapshot, error) ? g_steal_pointer(&entry) : NULL;
}

WfHistoryEntry *wf_undo_filing(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfPlacesLock) lock = wf_places_lock(mailbox, error);
    g_autoptr(WfHistoryEntry) entry =
        lock && wf_move_log_recover(mailbox, error) ? undo_last_filing(mailbox, error) : NULL;
    return entry && wf_move_log_recover(mailbox, error) ? g_steal_pointer(&entry) : NULL;
}

gboolean wf_has_filed_since(WfMailbox *mailbox, gint64 time)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    g_autoptr(GVariant) stored = txn ? wf_move_log_last_filing(txn) : NULL;
    g_autoptr(WfMoveRecord) record = stored ? wf_move_log_decode(stored) : NULL;
    return record && record->time / G_USEC_PER_SEC >= time;
}
