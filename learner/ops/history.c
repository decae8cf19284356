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

static char *subject_of(WfTxn *txn, const WfId *id)
{
    g_autoptr(WfDigest) digest = wf_digest_get(txn, id);
    return digest && *digest->subject ? g_strdup(digest->subject) : NULL;
}

static WfHistoryEntry *entry_of(WfTxn *txn, const WfJournalEntry *action, gboolean is_newest)
{
    gboolean moved_mail = is_newest && wf_journal_changed(txn, action->number, WF_TABLE_SORTED);
    WfHistoryEntry *entry = g_new(WfHistoryEntry, 1);
    *entry =
        (WfHistoryEntry){.number = action->number,
                         .time = action->time,
                         .description = g_strdup(action->description),
                         .subject = action->has_message ? subject_of(txn, &action->message) : NULL,
                         .moved = moved_mail ? wf_move_log_count_latest(txn) : 0};
    return entry;
}

static WfHistoryEntry *newest_action(WfTxn *txn)
{
    g_autoptr(GArray) actions = wf_journal_list(txn);
    return actions->len ? entry_of(txn, &g_array_index(actions, WfJournalEntry, 0), TRUE) : NULL;
}

static WfHistoryEntry *newest_filing(WfTxn *txn)
{
    g_autoptr(GVariant) stored = wf_move_log_last_filing(txn);
    if (!stored)
        return NULL;
    g_autoptr(WfMoveRecord) record = wf_move_log_decode(stored);
    const WfMoveEntry *only =
        record->entries->len == 1 ? &g_array_index(record->entries, WfMoveEntry, 0) : NULL;
    WfHistoryEntry *entry = g_new(WfHistoryEntry, 1);
    *entry = (WfHistoryEntry){.filing = record->time,
                              .time = record->time / G_USEC_PER_SEC,
                              .description = wf_move_log_describe(record),
                              .subject = only ? subject_of(txn, &only->id) : NULL,
                              .moved = record->entries->len};
    return entry;
}

static WfHistoryEntry *newest_of_both(WfTxn *txn)
{
    g_autoptr(WfHistoryEntry) action = newest_action(txn);
    return !action || wf_move_log_filed_after(txn, action->number) ? newest_filing(txn)
                                                                   : g_steal_pointer(&action);
}

WfHistoryEntry *wf_last_filing(WfMailbox *mailbox)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    return txn ? newest_filing(txn) : NULL;
}

WfHistoryEntry *wf_latest(WfMailbox *mailbox)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    return txn ? newest_of_both(txn) : NULL;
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

static gboolean reverse_action(WfSnapshot *snapshot, const WfMailbox *mailbox,
                               WfHistoryEntry *entry, GError **error)
{
    Undoing undoing = {snapshot, wf_journal_has_model(snapshot->txn, entry->number)};
    guint ignored = wf_keywords_count_ignored(wf_snapshot_user_rules(snapshot)->keywords);
    g_autoptr(GVariant) last_sort = wf_move_log_latest(snapshot->txn);
    wf_journal_take(snapshot->txn, entry->number, put_back, &undoing);
    g_autoptr(GVariant) sort_left = wf_move_log_latest(snapshot->txn);
    gboolean was_sort = last_sort && !(sort_left && g_variant_equal(last_sort, sort_left));
    /* The commit would notice damage too, but by then the mail would have been moved. */
    if (!wf_txn_check(snapshot->txn, error))
        return FALSE;
    if (was_sort &&
        !wf_move_log_reverse(mailbox, snapshot->folders, last_sort, &entry->moved_back, error))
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

static gboolean reverse_filing(WfSnapshot *snapshot, const WfMailbox *mailbox,
                               WfHistoryEntry *entry, GError **error)
{
    g_autoptr(GVariant) stored = wf_move_log_last_filing(snapshot->txn);
    if (!wf_move_log_reverse(mailbox, snapshot->folders, stored, &entry->moved_back, error))
        return FALSE;
    wf_move_log_drop_last_filing(snapshot->txn);
    return wf_change_commit_unrecorded(snapshot, error);
}

typedef struct {
    WfHistoryEntry *(*find)(WfTxn *txn);
    const char *if_none;
    guint number;  /* unless it is 0, what is found must have this number, */
    gint64 filing; /* or be this filing */
} Wanted;

static WfHistoryEntry *find_and_reverse(WfMailbox *mailbox, Wanted wanted, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfHistoryEntry) entry = wanted.find(snapshot->txn);
    if (!wf_txn_check(snapshot->txn, error))
        return NULL;
    if (!entry)
        wf_fail(error, WF_ERROR_USAGE, "%s", wanted.if_none);
    else if (wanted.number && entry->number != wanted.number)
        wf_fail(error, WF_ERROR_USAGE, "that is no longer the last change");
    else if (wanted.filing && entry->filing != wanted.filing)
        wf_fail(error, WF_ERROR_USAGE, "that is no longer the last filing");
    else if ((entry->filing ? reverse_filing : reverse_action)(snapshot, mailbox, entry, error))
        return g_steal_pointer(&entry);
    return NULL;
}

static WfHistoryEntry *undo(WfMailbox *mailbox, Wanted wanted, GError **error)
{
    /* Only a mailbox in which we have moved mail can have moves to take back, and so needs the lock
     * that imports hold. */
    if (!wf_move_log_is_used(mailbox))
        return find_and_reverse(mailbox, wanted, error);
    g_autoptr(WfPlacesLock) lock = wf_places_lock(mailbox, error);
    g_autoptr(WfHistoryEntry) entry = lock && wf_move_log_recover(mailbox, error)
                                          ? find_and_reverse(mailbox, wanted, error)
                                          : NULL;
    return entry && wf_move_log_recover(mailbox, error) ? g_steal_pointer(&entry) : NULL;
}

WfHistoryEntry *wf_undo(WfMailbox *mailbox, guint number, GError **error)
{
    return undo(mailbox, (Wanted){newest_action, "there is nothing to undo", number, 0}, error);
}

WfHistoryEntry *wf_undo_filing(WfMailbox *mailbox, gint64 filing, GError **error)
{
    return undo(mailbox, (Wanted){newest_filing, "there is no filing to undo", 0, filing}, error);
}

WfHistoryEntry *wf_undo_latest(WfMailbox *mailbox, GError **error)
{
    return undo(mailbox, (Wanted){newest_of_both, "there is nothing to undo", 0, 0}, error);
}
