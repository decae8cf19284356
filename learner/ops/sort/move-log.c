#include "learner/ops/sort/move-log.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/message.h"

#include <errno.h>
#include <unistd.h>

#define OPEN_FILE "sorting"
#define LATEST_KEY "latest"

/* A record is the time of the sort, which names it, and its entries. An open list is a record and
 * whether it is being undone. */
#define ENTRY_TYPE "(sayayayayudyud)"
#define ENTRY_FORMAT "(s^ay^ay^ay^ayudyud)"
#define RECORD_TYPE "(xa" ENTRY_TYPE ")"
#define OPEN_TYPE "(b" RECORD_TYPE ")"

static void clear_entry(void *data)
{
    WfMoveLogEntry *entry = data;
    g_free(entry->inbox);
    g_free(entry->stem);
    g_free(entry->directory);
    g_free(entry->new_stem);
}

GArray *wf_move_log_new(void)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(WfMoveLogEntry));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

static GVariant *encode(const GArray *entries)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a" ENTRY_TYPE));
    for (guint i = 0; i < entries->len; i++) {
        const WfMoveLogEntry *entry = &g_array_index(entries, WfMoveLogEntry, i);
        g_autofree char *id = wf_id_to_hex(&entry->id);
        g_variant_builder_add(&list, ENTRY_FORMAT, id, entry->inbox, entry->stem, entry->directory,
                              entry->new_stem, entry->folder, entry->confidence, entry->old_status,
                              entry->old_folder, entry->old_confidence);
    }
    return g_variant_new(RECORD_TYPE, g_get_real_time(), &list);
}

static GArray *decode(GVariant *record)
{
    GArray *entries = wf_move_log_new();
    g_autoptr(GVariantIter) list = NULL;
    g_variant_get(record, RECORD_TYPE, NULL, &list);
    WfMoveLogEntry entry = {0};
    char *id;
    guint8 status;
    while (g_variant_iter_next(list, ENTRY_FORMAT, &id, &entry.inbox, &entry.stem, &entry.directory,
                               &entry.new_stem, &entry.folder, &entry.confidence, &status,
                               &entry.old_folder, &entry.old_confidence)) {
        wf_id_from_hex(id, &entry.id);
        g_free(id);
        entry.old_status = MIN(status, WF_STATUS_FILE);
        g_array_append_val(entries, entry);
    }
    return entries;
}

static char *open_path(const WfMailbox *mailbox)
{
    return g_build_filename(wf_store_directory(mailbox->store), OPEN_FILE, NULL);
}

static gboolean write_open(const WfMailbox *mailbox, gboolean undoing, GVariant *record,
                           GError **error)
{
    g_autofree char *path = open_path(mailbox);
    g_autoptr(GVariant) list =
        g_variant_ref_sink(g_variant_new("(b@" RECORD_TYPE ")", undoing, record));
    return g_file_set_contents_full(
        path, g_variant_get_data(list), (gssize)g_variant_get_size(list),
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

gboolean wf_move_log_open(const WfMailbox *mailbox, const GArray *entries, GError **error)
{
    return write_open(mailbox, FALSE, encode(entries), error);
}

GVariant *wf_move_log_latest(WfTxn *txn)
{
    return wf_txn_get_record(txn, WF_TABLE_SORTED, wf_slice_text(LATEST_KEY), RECORD_TYPE);
}

/* A message that no import has seen yet is read now. */
static WfExample *example_of(WfSnapshot *snapshot, const WfId *id, const char *path)
{
    WfExample *example = wf_example_get(snapshot->txn, id);
    if (example || wf_message_is_forgotten(snapshot->txn, id))
        return example;
    gint64 modified = 0;
    g_autoptr(GBytes) bytes = wf_message_load(path, &modified, NULL);
    g_autoptr(WfDigest) digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, NULL) : NULL;
    return digest ? wf_intake_message(snapshot, digest, modified, NULL) : NULL;
}

static void note_filed(WfSnapshot *snapshot, const WfMoveLogEntry *entry, const char *path)
{
    const WfFolder *folder = wf_folders_get(snapshot->folders, entry->folder);
    g_autoptr(WfExample) example = folder ? example_of(snapshot, &entry->id, path) : NULL;
    if (!example)
        return;
    example->delivered_status = WF_STATUS_FILE;
    example->delivered_folder = folder->id;
    example->delivered_confidence = entry->confidence;
    /* What the user said stands, and so does a copy that they keep in the folder themselves. */
    gboolean stands =
        example->label.basis >= WF_BASIS_MOVED ||
        (example->label.basis == WF_BASIS_LYING && example->label.folder == folder->id);
    wf_example_place(example, folder);
    wf_snapshot_relabel(snapshot, example,
                        stands ? example->label
                               : (WfLabel){folder->id, WF_BASIS_FILED, 0, WF_NO_FOLDER});
}

static void note_unfiled(WfSnapshot *snapshot, const WfMoveLogEntry *entry)
{
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &entry->id);
    if (!example)
        return;
    example->delivered_status = entry->old_status;
    example->delivered_folder = entry->old_folder;
    example->delivered_confidence = entry->old_confidence;
    wf_example_place(example, wf_folders_get(snapshot->folders, WF_INBOX_ID));
    wf_snapshot_relabel(snapshot, example,
                        example->label.basis == WF_BASIS_FILED ? WF_NO_LABEL : example->label);
}

/* Returns how many of the files have moved in the given direction. */
static guint take_note(WfSnapshot *snapshot, GVariant *record, gboolean undoing)
{
    g_autoptr(GArray) entries = decode(record);
    g_autoptr(WfMaildirMover) mover = wf_maildir_mover_new();
    guint moved = 0;
    for (guint i = 0; i < entries->len; i++) {
        const WfMoveLogEntry *entry = &g_array_index(entries, WfMoveLogEntry, i);
        const char *path = undoing
                               ? wf_maildir_mover_find(mover, entry->inbox, entry->stem)
                               : wf_maildir_mover_find(mover, entry->directory, entry->new_stem);
        if (path && undoing)
            note_unfiled(snapshot, entry);
        else if (path)
            note_filed(snapshot, entry, path);
        moved += path != NULL;
    }
    return moved;
}

static gboolean commit(WfSnapshot *snapshot, GVariant *record, gboolean undoing, GError **error)
{
    g_autoptr(GVariant) latest = wf_move_log_latest(snapshot->txn);
    if (!undoing && latest && g_variant_equal(latest, record))
        return TRUE;
    guint moved = take_note(snapshot, record, undoing);
    if (undoing || moved == 0)
        return wf_change_commit_unrecorded(snapshot, error);
    wf_txn_put_record(snapshot->txn, WF_TABLE_SORTED, wf_slice_text(LATEST_KEY), record);
    g_autofree char *description =
        g_strdup_printf("sort: %u message%s", moved, moved == 1 ? "" : "s");
    return wf_change_commit(snapshot, description, NULL, error);
}

gboolean wf_move_log_close(WfSnapshot *snapshot, const WfMailbox *mailbox, GError **error)
{
    g_autofree char *path = open_path(mailbox);
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return FALSE;
    g_autoptr(GVariant) list = wf_slice_record((WfSlice){bytes, size}, OPEN_TYPE);
    g_autoptr(GVariant) record = NULL;
    gboolean undoing;
    g_variant_get(list, "(b@" RECORD_TYPE ")", &undoing, &record);
    return commit(snapshot, record, undoing, error) &&
           (unlink(path) == 0 || wf_fail_errno(error, errno, "cannot remove %s", path));
}

gboolean wf_move_log_is_used(WfMailbox *mailbox)
{
    g_autofree char *path = open_path(mailbox);
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           (txn && wf_txn_get(txn, WF_TABLE_SORTED, wf_slice_text(LATEST_KEY), NULL));
}

gboolean wf_move_log_recover(WfMailbox *mailbox, GError **error)
{
    g_autofree char *path = open_path(mailbox);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    return snapshot && wf_move_log_close(snapshot, mailbox, error);
}

gboolean wf_move_log_reverse(const WfMailbox *mailbox, GVariant *record, GError **error)
{
    if (!write_open(mailbox, TRUE, record, error))
        return FALSE;
    g_autoptr(GArray) entries = decode(record);
    g_autoptr(WfMaildirMover) mover = wf_maildir_mover_new();
    for (guint i = 0; i < entries->len; i++) {
        const WfMoveLogEntry *entry = &g_array_index(entries, WfMoveLogEntry, i);
        /* One that the user has moved on, or deleted, stays as they left it. */
        if (wf_maildir_mover_find(mover, entry->directory, entry->new_stem) &&
            !wf_maildir_mover_find(mover, entry->inbox, entry->stem) &&
            !wf_maildir_mover_move(mover, entry->directory, entry->new_stem, entry->inbox,
                                   entry->stem, error))
            return FALSE;
    }
    return wf_maildir_mover_flush(mover, error);
}
