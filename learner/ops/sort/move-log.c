#include "learner/ops/sort/move-log.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/ops/sort/finder.h"
#include "learner/ops/sort/instructions.h"
#include "learner/ops/sort/user-mail.h"
#include "learner/phrasing.h"
#include "learner/store/handling.h"
#include "learner/store/journal.h"

#include <errno.h>
#include <unistd.h>

#define OPEN_FILE "sorting"
#define LATEST_KEY "latest"

/* The key of a filing is this and a number, in an order that puts the newest first. */
#define FILING_PREFIX "filed"
#define FILINGS_KEPT 200

/* Under this and a filing's number is the number of the last action before that filing. It tells
 * which of the two is newer, whatever the clock said. */
#define AFTER_PREFIX "after"

static void clear_move(void *data)
{
    WfSourceMove *move = data;
    g_free(move->new_path);
    g_clear_error(&move->error);
}

GArray *wf_source_moves_new(void)
{
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(WfSourceMove));
    g_array_set_clear_func(moves, clear_move);
    return moves;
}

static char *open_path(const WfMailbox *mailbox)
{
    return g_build_filename(wf_store_directory(mailbox->store), OPEN_FILE, NULL);
}

static gboolean write_open(const WfMailbox *mailbox, const WfMoveRecord *record, GError **error)
{
    g_autofree char *path = open_path(mailbox);
    g_autoptr(GBytes) bytes = wf_move_record_encode(record, TRUE);
    return g_file_set_contents_full(
        path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error);
}

gboolean wf_move_log_close(const WfMailbox *mailbox, GError **error)
{
    g_autofree char *path = open_path(mailbox);
    return unlink(path) == 0 || errno == ENOENT ||
           wf_fail_errno(error, errno, "cannot remove %s", path);
}

GVariant *wf_move_log_latest(WfTxn *txn)
{
    return wf_txn_get_record(txn, WF_TABLE_SORTED, wf_slice_text(LATEST_KEY), "ay");
}

WfMoveRecord *wf_move_log_decode(GVariant *stored)
{
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(stored);
    return wf_move_record_decode(bytes);
}

guint wf_move_log_count_latest(WfTxn *txn)
{
    g_autoptr(GVariant) stored = wf_move_log_latest(txn);
    g_autoptr(WfMoveRecord) record = stored ? wf_move_log_decode(stored) : NULL;
    return record ? record->entries->len : 0;
}

/* A new text. The number counts down, so that the newest filing's key is the first. */
static char *filing_key(const char *prefix, guint32 number)
{
    return g_strdup_printf("%s%08x", prefix, number);
}

/* The number of the newest filing; G_MAXUINT32 if there is none. */
static guint32 newest_filing(WfTxn *txn)
{
    g_autoptr(WfCursor) cursor =
        wf_cursor_new_within(txn, WF_TABLE_SORTED, wf_slice_text(FILING_PREFIX));
    WfSlice key;
    if (!wf_cursor_next(cursor, &key, NULL))
        return G_MAXUINT32;
    g_autofree char *text = g_strndup(key.data, key.size);
    return g_str_has_prefix(text, FILING_PREFIX)
               ? (guint32)g_ascii_strtoull(text + strlen(FILING_PREFIX), NULL, 16)
               : G_MAXUINT32;
}

GVariant *wf_move_log_last_filing(WfTxn *txn)
{
    g_autofree char *key = filing_key(FILING_PREFIX, newest_filing(txn));
    return wf_txn_get_record(txn, WF_TABLE_SORTED, wf_slice_text(key), "ay");
}

gboolean wf_move_log_filed_after(WfTxn *txn, guint32 action)
{
    g_autofree char *key = filing_key(AFTER_PREFIX, newest_filing(txn));
    g_autoptr(GVariant) after = wf_txn_get_record(txn, WF_TABLE_SORTED, wf_slice_text(key), "u");
    return after && g_variant_get_uint32(after) >= action;
}

static void delete_filing(WfTxn *txn, guint32 number)
{
    g_autofree char *key = filing_key(FILING_PREFIX, number);
    g_autofree char *after_key = filing_key(AFTER_PREFIX, number);
    wf_txn_delete(txn, WF_TABLE_SORTED, wf_slice_text(key));
    wf_txn_delete(txn, WF_TABLE_SORTED, wf_slice_text(after_key));
}

void wf_move_log_drop_last_filing(WfTxn *txn)
{
    delete_filing(txn, newest_filing(txn));
}

/* Makes room for one more filing, and returns the key for its record. */
static char *add_filing(WfTxn *txn)
{
    guint32 number = newest_filing(txn) - 1;
    delete_filing(txn, number + FILINGS_KEPT);
    /* An exact undo of an earlier action could delete the folder that this mail now lies in. */
    wf_journal_drop_models(txn);
    g_autofree char *after_key = filing_key(AFTER_PREFIX, number);
    wf_txn_put_record(txn, WF_TABLE_SORTED, wf_slice_text(after_key),
                      g_variant_new_uint32(wf_journal_last_number(txn)));
    return filing_key(FILING_PREFIX, number);
}

void wf_move_log_keep(WfTxn *txn, const WfMoveRecord *record)
{
    g_autoptr(GBytes) bytes = wf_move_record_encode(record, FALSE);
    g_autofree char *key = record->unasked ? add_filing(txn) : g_strdup(LATEST_KEY);
    wf_txn_put(txn, WF_TABLE_SORTED, wf_slice_text(key),
               (WfSlice){g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)});
}

char *wf_move_log_describe(const WfMoveRecord *record)
{
    guint count = record->entries->len;
    return record->description ? g_strdup(record->description)
                               : g_strdup_printf("sort: %u message%s", count, wf_plural(count));
}

gboolean wf_move_log_is_used(WfMailbox *mailbox)
{
    g_autofree char *path = open_path(mailbox);
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ||
           (txn && (wf_txn_get(txn, WF_TABLE_SORTED, wf_slice_text(LATEST_KEY), NULL) ||
                    newest_filing(txn) != G_MAXUINT32));
}

static guint32 id_of(const WfSnapshot *snapshot, const WfSourceFolder *found)
{
    if (found->role == WF_ROLE_INBOX)
        return WF_INBOX_ID;
    const WfFolder *folder = wf_folders_find(snapshot->folders, found->name);
    return folder ? folder->id : WF_NO_FOLDER;
}

WfMoveEntry *wf_move_log_plan(WfSnapshot *snapshot, WfMoveRecord *record, const WfId *id,
                              const WfSourceMove *move, WfBasis basis)
{
    WfMoveEntry *entry = wf_move_record_add(record, id, move);
    entry->folder = id_of(snapshot, move->to);
    entry->old_folder = id_of(snapshot, move->message->folder);
    entry->basis = basis;
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, id);
    if (example) {
        entry->delivered_status = example->delivered_status;
        entry->delivered_folder = example->delivered_folder;
        entry->delivered_confidence = example->delivered_confidence;
    }
    return entry;
}

static void set_reason(WfSnapshot *snapshot, const WfExample *example, const char *reason)
{
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &example->id);
    if (!digest || example->expired)
        return;
    g_free(digest->delivered_reason);
    digest->delivered_reason = g_strdup(reason ? reason : "");
    wf_digest_put(snapshot->txn, digest);
}

/* Stores a message that no import has seen yet. */
static void take_in(WfSnapshot *snapshot, const WfSource *source, const WfId *id,
                    const WfSourceMessage *message)
{
    if (wf_txn_get(snapshot->txn, WF_TABLE_EXAMPLES, WF_SLICE(*id), NULL) ||
        wf_message_is_forgotten(snapshot->txn, id))
        return;
    g_autoptr(WfDigest) digest = wf_source_digest(source, message, NULL);
    if (digest)
        wf_example_free(wf_intake_message(snapshot, digest, message->modified, NULL));
}

static void note_moved(WfSnapshot *snapshot, const WfMoveEntry *entry)
{
    WfFolder *folder = wf_folders_get(snapshot->folders, entry->folder);
    g_autoptr(WfExample) example = folder ? wf_example_get(snapshot->txn, &entry->id) : NULL;
    if (!example)
        return;
    wf_example_place(example, folder);
    if (entry->basis != WF_BASIS_FILED) {
        if (!wf_intake_label(snapshot, example, folder, entry->basis))
            wf_example_put(snapshot->txn, example);
        return;
    }
    wf_handling_mark(snapshot->txn, &entry->id, WF_HANDLED_ARRIVAL | WF_HANDLED_FILING);
    example->delivered_status = WF_STATUS_FILE;
    example->delivered_folder = folder->id;
    example->delivered_confidence = entry->confidence;
    set_reason(snapshot, example, entry->reason);
    /* A label that the user gave stays, and so does one from a copy that they keep in that folder
     * themselves. */
    gboolean stands =
        example->label.basis >= WF_BASIS_MOVED ||
        (example->label.basis == WF_BASIS_LYING && example->label.folder == folder->id);
    wf_snapshot_relabel(snapshot, example,
                        stands ? example->label
                               : (WfLabel){folder->id, WF_BASIS_FILED, 0, WF_NO_FOLDER});
}

static void note_moved_back(WfSnapshot *snapshot, const WfMoveEntry *entry)
{
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &entry->id);
    if (!example)
        return;
    const WfFolder *folder = wf_folders_get(snapshot->folders, entry->old_folder);
    if (folder)
        wf_example_place(example, folder);
    else
        g_array_set_size(example->places, 0);
    /* If it left the inbox before `watch` saw it there, it would now look like new mail. */
    wf_handling_mark(snapshot->txn, &entry->id, WF_HANDLED_ARRIVAL);
    WfLabel label = example->label;
    if (entry->basis == WF_BASIS_FILED) {
        example->delivered_status = entry->delivered_status;
        example->delivered_folder = entry->delivered_folder;
        example->delivered_confidence = entry->delivered_confidence;
        set_reason(snapshot, example, entry->reason);
        label = label.basis == WF_BASIS_FILED ? WF_NO_LABEL : label;
    }
    wf_snapshot_relabel(snapshot, example, label);
}

static WfSought sought_for(const WfMoveEntry *entry)
{
    if (entry->modified == WF_TIME_UNKNOWN)
        return (WfSought){entry->id, NULL, G_MININT64, G_MAXINT64};
    return (WfSought){entry->id, entry->key, entry->modified, entry->modified};
}

/* The message where the entry took it, unless it never left or the user has moved it on. */
static const WfSourceMessage *find_moved(WfFinder *finder, const WfSource *source,
                                         const WfMoveEntry *entry)
{
    WfSought sought = sought_for(entry);
    return wf_finder_has_key(finder, wf_source_find_path(source, entry->from), entry->key)
               ? NULL
               : wf_finder_take(finder, wf_source_find_path(source, entry->to), &sought);
}

gboolean wf_move_log_carry_out(WfSnapshot *snapshot, const WfMailbox *mailbox, WfSource *source,
                               WfMoveRecord *record, WfSourceMove *moves, GError **error)
{
    guint count = record->entries->len;
    if (!write_open(mailbox, record, error))
        return FALSE;
    wf_source_move(source, moves, count);

    g_autoptr(WfFinder) finder = wf_finder_new(source, NULL);
    g_autofree gboolean *made = g_new0(gboolean, count);
    for (guint i = 0; i < count; i++) {
        const WfMoveEntry *entry = &g_array_index(record->entries, WfMoveEntry, i);
        /* A server may have moved the message and failed only to tell us. */
        const WfSourceMessage *arrived =
            moves[i].error && !g_error_matches(moves[i].error, WF_ERROR, WF_ERROR_NO_INPUT)
                ? find_moved(finder, source, entry)
                : NULL;
        if (arrived) {
            g_clear_error(&moves[i].error);
            moves[i].new_path = g_strdup(arrived->path);
        }
        made[i] = !moves[i].error;
        if (made[i])
            note_moved(snapshot, entry);
    }
    if (!wf_finder_check(finder, error))
        return FALSE;
    wf_move_record_filter(record, made);
    if (record->entries->len > 0 || record->created->len > 0)
        wf_move_log_keep(snapshot->txn, record);
    return TRUE;
}

/* Opens the mail that the record speaks of. If that mailbox no longer exists, there is nothing to
 * move, and failing would block every later command. So this then returns TRUE, but no source. */
static gboolean reopen(const WfMailbox *mailbox, const WfMoveRecord *record, WfSource **source,
                       GError **error)
{
    g_autoptr(GError) problem = NULL;
    *source = wf_user_mail_reopen(mailbox, record->source, &problem);
    if (*source || g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT) ||
        g_error_matches(problem, WF_ERROR, WF_ERROR_DATA))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

/* Our reason has replaced the one in the store, but the message's own header still has that. */
static void fetch_delivered_reason(WfMoveEntry *entry, const WfSource *source,
                                   const WfSourceMessage *message)
{
    gboolean had_one = entry->basis == WF_BASIS_FILED && entry->delivered_status != WF_STATUS_NONE;
    g_autoptr(WfDigest) digest = had_one ? wf_source_digest(source, message, NULL) : NULL;
    g_free(entry->reason);
    entry->reason = digest ? g_strdup(digest->delivered_reason) : NULL;
}

/* Looks at the mail, and keeps the entries whose messages did move before the interruption. */
static gboolean settle(WfSnapshot *snapshot, const WfMailbox *mailbox, WfMoveRecord *record,
                       GError **error)
{
    g_autoptr(WfSource) source = NULL;
    if (!reopen(mailbox, record, &source, error))
        return FALSE;
    g_autoptr(WfFinder) finder = wf_finder_new(source, NULL);
    g_autofree gboolean *made = g_new0(gboolean, record->entries->len);
    for (guint i = 0; source && i < record->entries->len; i++) {
        WfMoveEntry *entry = &g_array_index(record->entries, WfMoveEntry, i);
        WfSought sought = sought_for(entry);
        const WfSourceMessage *message =
            record->undoing
                ? wf_finder_take(finder, wf_source_find_path(source, entry->from), &sought)
                : find_moved(finder, source, entry);
        made[i] = message != NULL;
        if (message && record->undoing) {
            fetch_delivered_reason(entry, source, message);
        } else if (message) {
            take_in(snapshot, source, &entry->id, message);
            /* A folder that the interrupted action was adding to the store is not there yet. */
            if (message->folder->role != WF_ROLE_INBOX)
                wf_folders_ensure(snapshot->folders, message->folder->name, NULL);
            entry->folder = id_of(snapshot, message->folder);
        }
    }
    wf_move_record_filter(record, made);
    return wf_finder_check(finder, error);
}

static gboolean finish(WfMailbox *mailbox, WfMoveRecord *record, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    g_autoptr(GVariant) stored = record->unasked ? wf_move_log_last_filing(snapshot->txn)
                                                 : wf_move_log_latest(snapshot->txn);
    g_autoptr(WfMoveRecord) latest = stored ? wf_move_log_decode(stored) : NULL;
    if (!record->undoing && latest && latest->time == record->time)
        return TRUE;
    if (!record->settled && !settle(snapshot, mailbox, record, error))
        return FALSE;
    for (guint i = 0; i < record->entries->len; i++)
        (record->undoing ? note_moved_back
                         : note_moved)(snapshot, &g_array_index(record->entries, WfMoveEntry, i));
    if (record->undoing || record->entries->len == 0)
        return wf_change_commit_unrecorded(snapshot, error);
    /* The store may have changed since the action began, so that a rule can no longer be added.
     * That failure is ignored, since it would otherwise block every later command. */
    if (record->instructions)
        wf_instructions_follow(snapshot, record->instructions, NULL);
    wf_move_log_keep(snapshot->txn, record);
    if (record->unasked)
        return wf_change_commit_unrecorded(snapshot, error);
    g_autofree char *description = wf_move_log_describe(record);
    return wf_change_commit(snapshot, description, NULL, error);
}

gboolean wf_move_log_recover(WfMailbox *mailbox, GError **error)
{
    g_autofree char *path = open_path(mailbox);
    char *contents;
    gsize size;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (!g_file_get_contents(path, &contents, &size, error))
        return FALSE;
    g_autoptr(GBytes) bytes = g_bytes_new_take(contents, size);
    g_autoptr(WfMoveRecord) record = wf_move_record_decode_open(bytes);
    return finish(mailbox, record, error) && wf_move_log_close(mailbox, error);
}

/* Leaves in the record only the entries that `moves` gets a move for. */
static void plan_return(WfMoveRecord *record, const WfSource *source, WfFinder *finder,
                        GArray *moves)
{
    g_autofree gboolean *found = g_new0(gboolean, record->entries->len);
    for (guint i = 0; source && i < record->entries->len; i++) {
        WfMoveEntry *entry = &g_array_index(record->entries, WfMoveEntry, i);
        WfSourceMove move = {.message = find_moved(finder, source, entry),
                             .to = wf_source_find_path(source, entry->from),
                             .former_path = *entry->path ? entry->path : NULL};
        found[i] = move.message && move.to;
        if (found[i]) {
            fetch_delivered_reason(entry, source, move.message);
            g_array_append_val(moves, move);
        }
    }
    wf_move_record_filter(record, found);
}

static gboolean move_back(const WfMailbox *mailbox, WfMoveRecord *record, WfSource *source,
                          GError **error)
{
    g_autoptr(WfFinder) finder = wf_finder_new(source, NULL);
    g_autoptr(GArray) moves = wf_source_moves_new();
    plan_return(record, source, finder, moves);
    if (!wf_finder_check(finder, error) || !write_open(mailbox, record, error))
        return FALSE;
    wf_source_move(source, (WfSourceMove *)moves->data, moves->len);

    g_autofree gboolean *made = g_new0(gboolean, moves->len);
    for (guint i = 0; i < moves->len; i++) {
        WfSourceMove *move = &g_array_index(moves, WfSourceMove, i);
        made[i] = !move->error;
        if (move->error && !g_error_matches(move->error, WF_ERROR, WF_ERROR_NO_INPUT)) {
            g_propagate_prefixed_error(error, g_steal_pointer(&move->error),
                                       "cannot move the mail back: ");
            return FALSE;
        }
    }
    wf_move_record_filter(record, made);
    record->settled = TRUE;
    return write_open(mailbox, record, error);
}

/* A record names its folders by their paths, which a rename changes. The store knows the new name
 * once an import has seen it. */
static void follow_rename(const WfFolders *folders, const WfSource *source, guint32 id, char **path)
{
    const char *name = wf_source_find_path(source, *path) ? NULL : wf_folders_name(folders, id);
    const WfSourceFolder *renamed = name ? wf_source_find(source, name) : NULL;
    if (!renamed)
        return;
    g_free(*path);
    *path = g_strdup(renamed->path);
}

void wf_move_log_remove_created(WfSource *source, const WfMoveRecord *record)
{
    for (guint i = record->created->len; i-- > 0;) {
        const WfSourceFolder *folder = wf_source_find_path(source, record->created->pdata[i]);
        if (folder)
            wf_source_remove_empty(source, folder);
    }
}

gboolean wf_move_log_reverse(const WfMailbox *mailbox, const WfFolders *folders, GVariant *stored,
                             guint *moved_back, GError **error)
{
    g_autoptr(WfMoveRecord) record = wf_move_log_decode(stored);
    g_autoptr(WfSource) source = NULL;
    *moved_back = 0;
    record->undoing = TRUE;
    if (!reopen(mailbox, record, &source, error))
        return FALSE;
    if (!source)
        return TRUE;
    for (guint i = 0; i < record->entries->len; i++) {
        WfMoveEntry *entry = &g_array_index(record->entries, WfMoveEntry, i);
        follow_rename(folders, source, entry->folder, &entry->to);
        follow_rename(folders, source, entry->old_folder, &entry->from);
    }
    if (!move_back(mailbox, record, source, error))
        return FALSE;
    *moved_back = record->entries->len;
    wf_move_log_remove_created(source, record);
    return TRUE;
}
