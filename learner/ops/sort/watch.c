#include "learner/watch.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/places-lock.h"
#include "learner/error.h"
#include "learner/ops/import/copies.h"
#include "learner/ops/sort/move-log.h"
#include "learner/ops/sort/plan.h"
#include "learner/store/handling.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* So many new messages are held in memory at a time. */
#define CHUNK 256

/* A message that was stored this long before watching began has not just arrived. The user has
 * fetched it from a folder that we do not read, or a sync program is catching up. */
#define OLD_MAIL_SECONDS (7 * WF_DAY_SECONDS)

struct WfWatchLock {
    int fd;
};

WfWatchLock *wf_watch_lock(const WfMailbox *mailbox, GError **error)
{
    g_autofree char *path =
        g_build_filename(wf_store_directory(mailbox->store), "watch.lock", NULL);
    g_autoptr(WfWatchLock) lock = g_new(WfWatchLock, 1);
    lock->fd = open(path, O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (lock->fd >= 0 && flock(lock->fd, LOCK_EX | LOCK_NB) == 0)
        return g_steal_pointer(&lock);
    if (errno == EWOULDBLOCK)
        wf_fail(error, WF_ERROR_BUSY, "another \"whyfolder watch\" is already running for %s",
                mailbox->name);
    else
        wf_fail_errno(error, errno, "cannot lock %s", path);
    return NULL;
}

void wf_watch_unlock(WfWatchLock *lock)
{
    if (lock && lock->fd >= 0)
        close(lock->fd);
    g_free(lock);
}

gboolean wf_watch_check(const WfSource *source, GError **error)
{
    return wf_sort_check_movable(source, error);
}

gboolean wf_watch_knows(WfMailbox *mailbox, const WfSource *source)
{
    guint64 source_id = wf_source_id(source);
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    g_autoptr(WfCursor) cursor =
        txn ? wf_cursor_new_within(txn, WF_TABLE_COPIES, WF_SLICE(source_id)) : NULL;
    return cursor && wf_cursor_next(cursor, NULL, NULL);
}

/* The key in WF_TABLE_META of the time at which the source was first watched. */
static char *since_key(const WfSource *source)
{
    return g_strdup_printf("watched %" G_GINT64_MODIFIER "x", wf_source_id(source));
}

/* 0 if it never was. */
static gint64 watched_since(WfTxn *txn, const WfSource *source)
{
    g_autofree char *key = since_key(source);
    g_autoptr(GVariant) record = wf_txn_get_record(txn, WF_TABLE_META, wf_slice_text(key), "x");
    return record ? wf_time_clamp(g_variant_get_int64(record)) : 0;
}

gboolean wf_watch_begin(WfMailbox *mailbox, const WfSource *source, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot || watched_since(snapshot->txn, source))
        return snapshot != NULL;
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = examples->pdata[i];
        if (wf_places_hold(example->places, WF_INBOX_ID))
            wf_handling_mark(snapshot->txn, &example->id, WF_HANDLED_ARRIVAL);
    }
    g_autofree char *key = since_key(source);
    wf_txn_put_record(snapshot->txn, WF_TABLE_META, wf_slice_text(key),
                      g_variant_new_int64(g_get_real_time() / G_USEC_PER_SEC));
    return wf_change_commit_unrecorded(snapshot, error);
}

static gboolean is_handled(WfTxn *txn, const WfId *id)
{
    return (wf_handling_get(txn, id).done & WF_HANDLED_ARRIVAL) || wf_message_is_forgotten(txn, id);
}

/* The messages of the inbox that we have not dealt with. An import may have read them first. */
static GPtrArray *find_unhandled(const WfSortPlan *plan, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < plan->inbox->len; i++) {
        WfSourceMessage *message = plan->inbox->pdata[i];
        WfId id;
        WfCopyState state = wf_sort_plan_identify(plan, snapshot->txn, message, &id);
        if (state == WF_COPY_UNKNOWN ||
            (state == WF_COPY_KNOWN && !is_handled(snapshot->txn, &id))) {
            wf_source_expect(plan->source, message);
            g_ptr_array_add(found, message);
        }
    }
    return found;
}

/* Whether mail has come to lie in a folder through our headers, and not through a move of ours. If
 * none has, such a header in new mail was written by its sender. */
static gboolean delivery_files_mail(WfTxn *txn)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_EXAMPLES);
    for (;;) {
        g_autoptr(WfExample) example = wf_example_next(txn, cursor);
        if (!example)
            return FALSE;
        if (example->label.basis == WF_BASIS_FILED &&
            !(wf_handling_get(txn, &example->id).done & WF_HANDLED_FILING))
            return TRUE;
    }
}

/* Mail that the user has read, or has had anywhere else, is in the inbox with their knowledge. So
 * is mail that delivery has filed before. */
static gboolean is_new(WfTxn *txn, const WfExample *example, const WfSourceMessage *message,
                       gint64 since)
{
    return !message->seen && example->label.basis < WF_BASIS_FILED && !example->left &&
           message->modified >= MIN(since, g_get_real_time() / G_USEC_PER_SEC) - OLD_MAIL_SECONDS &&
           !(example->delivered_status == WF_STATUS_FILE && delivery_files_mail(txn));
}

/* The message has no headers of ours, so the store keeps what they would have said. */
static void keep_verdict(WfSnapshot *snapshot, WfExample *example, const WfJudged *judged)
{
    const WfVerdict *verdict = judged->verdict;
    const WfFolder *folder =
        verdict->folder ? wf_folders_find(snapshot->folders, verdict->folder) : NULL;
    example->delivered_status = folder ? WF_STATUS_SUGGEST : WF_STATUS_INBOX;
    example->delivered_folder = folder ? folder->id : WF_NO_FOLDER;
    example->delivered_confidence = verdict->confidence;
    wf_example_put(snapshot->txn, example);
    g_autoptr(WfDigest) kept = wf_digest_get(snapshot->txn, &example->id);
    if (!kept)
        return;
    g_free(kept->delivered_reason);
    kept->delivered_reason = g_strdup(verdict->reason);
    wf_digest_put(snapshot->txn, kept);
}

/* Stores the message as an import would, so that the next one neither fetches it again nor misses a
 * move that the user makes before then. */
static WfExample *take_in(const WfSortPlan *plan, WfSnapshot *snapshot, const WfJudged *judged)
{
    const WfSourceMessage *message = judged->message;
    WfExample *example = wf_intake_message(snapshot, judged->digest, message->modified, NULL);
    WfPlace place = {wf_source_id(plan->source), WF_INBOX_ID};
    WfCopyKey key = wf_copy_key_in(place.source, message);
    if (!example->expired)
        wf_txn_put(snapshot->txn, WF_TABLE_COPIES, WF_SLICE(key), WF_SLICE(example->id));
    if (example->places->len == 0 && !example->left && example->label.basis < WF_BASIS_FILED) {
        g_array_append_val(example->places, place);
        example->reading = message->seen ? WF_READING_READ : WF_READING_UNREAD;
        wf_example_put(snapshot->txn, example);
    }
    return example;
}

static void handle(WfSortPlan *plan, WfSnapshot *snapshot, WfJudged *judged)
{
    WfTxn *txn = snapshot->txn;
    if (!judged->digest || wf_message_is_forgotten(txn, &judged->digest->id))
        return;
    g_autoptr(WfExample) example = take_in(plan, snapshot, judged);
    if (!is_handled(txn, &example->id) &&
        is_new(txn, example, judged->message, watched_since(txn, plan->source))) {
        /* It counts as handled only once it has moved, so a move that fails is tried again. */
        if (judged->verdict->status == WF_STATUS_FILE && wf_sort_plan_add(plan, txn, judged))
            return;
        keep_verdict(snapshot, example, judged);
    }
    wf_handling_mark(txn, &example->id, WF_HANDLED_ARRIVAL);
}

static gboolean handle_chunk(WfSortPlan *plan, void *const *messages, guint count, GError **error)
{
    g_autoptr(GArray) chunk = g_array_new(FALSE, TRUE, sizeof(WfJudged));
    g_array_set_clear_func(chunk, (GDestroyNotify)wf_judged_clear);
    g_array_set_size(chunk, count);
    for (guint i = 0; i < count; i++)
        if (!wf_sort_plan_judge(plan, messages[i], FALSE, &g_array_index(chunk, WfJudged, i),
                                error))
            return FALSE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_WRITE, error);
    for (guint i = 0; snapshot && i < count; i++)
        handle(plan, snapshot, &g_array_index(chunk, WfJudged, i));
    return snapshot && wf_change_commit_unrecorded(snapshot, error);
}

WfSortReport *wf_watch_new_mail(WfMailbox *mailbox, WfSource *source, GError **error)
{
    g_autoptr(WfPlacesLock) lock = wf_places_lock(mailbox, error);
    if (!lock || !wf_move_log_recover(mailbox, error))
        return NULL;
    g_autoptr(WfSortPlan) plan = wf_sort_plan_new(mailbox, source, error);
    g_autoptr(GPtrArray) messages = plan ? find_unhandled(plan, error) : NULL;
    if (!messages)
        return NULL;
    for (guint done = 0; done < messages->len; done += CHUNK)
        if (!handle_chunk(plan, messages->pdata + done, MIN(CHUNK, messages->len - done), error))
            return NULL;
    return wf_source_check(source, error) && wf_sort_plan_carry_out(plan, "filed on arrival", error)
               ? g_steal_pointer(&plan->sorted)
               : NULL;
}
