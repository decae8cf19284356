/* Reading the messages that an import has not met before. */
#include "learner/ops/import/scan.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/core/size-limit.h"
#include "learner/message.h"
#include "learner/store/digest-record.h"
#include "learner/store/habits.h"

/* This many messages are read, on all cores, and then stored. Other writers get their turn in
 * between. */
#define CHUNK 2048
#define PROGRESS_STEP 128

WfCopyKey wf_copy_key(const WfCopy *copy)
{
    return wf_copy_key_in(copy->folder->source_id, copy->message);
}

static gboolean recognise(WfTxn *txn, WfCopy *copy)
{
    WfCopyKey key = wf_copy_key(copy);
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_COPIES, WF_SLICE(key), &value))
        return FALSE;
    if (wf_size_limit_dropped(value)) {
        gboolean in_archive = copy->folder->role == WF_ROLE_ARCHIVE;
        if (wf_size_limit_dropped_as_archived(value) && !in_archive)
            return FALSE;
        copy->folder->report->outcomes[in_archive ? WF_OUTCOME_NOT_NEEDED : WF_OUTCOME_DROPPED]++;
        return TRUE;
    }
    copy->identified = wf_txn_unpack(txn, value, &copy->id, sizeof copy->id) &&
                       (wf_txn_get(txn, WF_TABLE_EXAMPLES, WF_SLICE(copy->id), NULL) ||
                        wf_message_is_forgotten(txn, &copy->id));
    return copy->identified;
}

typedef struct {
    WfCopy *copy;
    WfDigest *digest;
    GError *error;
} Reading;

static void clear_reading(Reading *reading)
{
    g_clear_pointer(&reading->digest, wf_digest_free);
    g_clear_error(&reading->error);
}

static void read_one(guint item, G_GNUC_UNUSED guint worker, void *data)
{
    Reading *reading = (Reading *)data + item;
    const WfCopy *copy = reading->copy;
    reading->digest = wf_source_digest(copy->folder->source, copy->message, &reading->error);
}

/* All Mail also shows what the user has sent, of which nothing but the addresses is to be kept. */
static gboolean is_archived_sent_mail(const WfScan *scan, WfTxn *txn, const Reading *reading)
{
    guint64 sender = wf_filing_key_of_sender(reading->digest->from);
    return reading->copy->folder->role == WF_ROLE_ARCHIVE &&
           g_hash_table_contains(scan->own_senders, &sender) &&
           !wf_txn_get(txn, WF_TABLE_EXAMPLES, WF_SLICE(reading->digest->id), NULL);
}

static gboolean says_more(const WfDigest *digest, const WfDigest *earlier)
{
    return earlier->incomplete || !g_str_equal(digest->text, earlier->text) ||
           digest->attachments->len != earlier->attachments->len;
}

static void store_one(WfScan *scan, WfSnapshot *snapshot, const Reading *reading)
{
    WfCopy *copy = reading->copy;
    WfImportedFolder *report = copy->folder->report;
    if (!reading->digest) {
        report->outcomes[WF_OUTCOME_UNREADABLE]++;
        g_ptr_array_add(scan->report->problems, g_strdup(reading->error->message));
        return;
    }
    report->read++;
    WfCopyKey key = wf_copy_key(copy);
    if (is_archived_sent_mail(scan, snapshot->txn, reading)) {
        wf_txn_put(snapshot->txn, WF_TABLE_COPIES, WF_SLICE(key), WF_DROPPED_AS_ARCHIVED);
        report->outcomes[WF_OUTCOME_NOT_NEEDED]++;
        return;
    }
    copy->identified = TRUE;
    copy->id = reading->digest->id;
    wf_txn_put(snapshot->txn, WF_TABLE_COPIES, WF_SLICE(key), WF_SLICE(copy->id));
    if (wf_message_is_forgotten(snapshot->txn, &copy->id))
        return;

    g_autoptr(WfDigest) earlier = wf_digest_wants_reading(snapshot->txn, &copy->id)
                                      ? wf_digest_get(snapshot->txn, &copy->id)
                                      : NULL;
    g_autoptr(WfExample) example =
        wf_intake_message(snapshot, reading->digest, copy->message->modified, report->name);
    if (earlier) {
        wf_digest_give_up_failures(reading->digest, earlier);
        scan->completed_digests |= says_more(reading->digest, earlier);
    }
    if (example->expired || earlier) {
        example->expired = FALSE;
        reading->digest->arrived = example->arrived;
        wf_digest_put(snapshot->txn, reading->digest);
        wf_example_put(snapshot->txn, example);
    }
}

static gboolean store_chunk(WfScan *scan, WfMailbox *mailbox, const Reading *readings, guint count,
                            GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    for (guint i = 0; i < count; i++)
        store_one(scan, snapshot, &readings[i]);
    return wf_change_commit_unrecorded(snapshot, error);
}

/* Mail that was stored without its headers, or without the text of its documents, is read again. */
static GArray *find_unread(WfScan *scan, WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    GArray *readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    for (guint i = 0; i < scan->copies->len; i++) {
        Reading reading = {.copy = &g_array_index(scan->copies, WfCopy, i)};
        if (recognise(snapshot->txn, reading.copy)) {
            if (!reading.copy->identified ||
                !wf_digest_wants_reading(snapshot->txn, &reading.copy->id))
                continue;
        } else if (reading.copy->unwanted) {
            reading.copy->folder->report->outcomes[WF_OUTCOME_NOT_NEEDED]++;
            continue;
        }
        wf_source_expect(reading.copy->folder->source, reading.copy->message);
        g_array_append_val(readings, reading);
    }
    return readings;
}

static gboolean learn_again(WfMailbox *mailbox, WfProgressFunc progress, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    snapshot->replay = WF_REPLAY_ALWAYS;
    snapshot->progress = progress;
    return wf_change_commit_unrecorded(snapshot, error);
}

gboolean wf_scan_read(WfScan *scan, WfMailbox *mailbox, WfProgressFunc progress, GError **error)
{
    scan->completed_digests = FALSE;
    g_autoptr(GArray) readings = find_unread(scan, mailbox, error);
    gboolean ok = readings != NULL;
    for (guint start = 0; ok && start < readings->len; start += CHUNK) {
        Reading *chunk = &g_array_index(readings, Reading, start);
        guint count = MIN(CHUNK, readings->len - start);
        for (guint done = 0; done < count; done += PROGRESS_STEP) {
            guint step = MIN(PROGRESS_STEP, count - done);
            wf_parallel_for(step, read_one, chunk + done);
            if (progress)
                progress("Reading", start + done + step, readings->len);
        }
        ok = store_chunk(scan, mailbox, chunk, count, error);
        for (guint i = 0; i < count; i++)
            clear_reading(&chunk[i]);
    }
    return ok && (!scan->completed_digests || learn_again(mailbox, progress, error));
}

void wf_scan_read_all(WfScan *scan, WfSnapshot *snapshot)
{
    guint wanted = 0;
    for (guint i = 0; i < scan->copies->len; i++)
        if (!g_array_index(scan->copies, WfCopy, i).unwanted)
            g_array_index(scan->copies, WfCopy, wanted++) = g_array_index(scan->copies, WfCopy, i);
    g_array_set_size(scan->copies, wanted);

    for (guint i = 0; i < wanted; i++) {
        const WfCopy *copy = &g_array_index(scan->copies, WfCopy, i);
        wf_source_expect(copy->folder->source, copy->message);
    }

    Reading readings[PROGRESS_STEP];
    for (guint done = 0; done < scan->copies->len; done += PROGRESS_STEP) {
        guint count = MIN(PROGRESS_STEP, scan->copies->len - done);
        for (guint i = 0; i < count; i++)
            readings[i] = (Reading){.copy = &g_array_index(scan->copies, WfCopy, done + i)};
        wf_parallel_for(count, read_one, readings);
        for (guint i = 0; i < count; i++) {
            store_one(scan, snapshot, &readings[i]);
            clear_reading(&readings[i]);
        }
        if (snapshot->progress)
            snapshot->progress("Reading", done + count, scan->copies->len);
    }
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(WfCopyKey));
}

void wf_scan_prune_copies(const WfScan *scan, WfTxn *txn, WfTable table, const GArray *copies)
{
    g_autoptr(GArray) present = g_array_new(FALSE, FALSE, sizeof(WfCopyKey));
    for (guint i = 0; i < copies->len; i++) {
        WfCopyKey key = wf_copy_key(&g_array_index(copies, WfCopy, i));
        g_array_append_val(present, key);
    }
    g_array_sort(present, compare_keys);

    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    WfSlice stored;
    WfCopyKey key;
    while (wf_cursor_next(cursor, &stored, NULL) && wf_txn_unpack(txn, stored, &key, sizeof key))
        if (wf_scan_covers(scan, key.source_id) &&
            !g_array_binary_search(present, &key, compare_keys, NULL))
            wf_txn_delete(txn, table, stored);
}
