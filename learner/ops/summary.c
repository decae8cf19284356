#include "learner/summary.h"

#include "learner/core/change.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/places-lock.h"
#include "learner/error.h"
#include "learner/message.h"
#include "learner/refile.h"
#include "learner/store/handling.h"
#include "learner/store/names.h"

/* A period starts at this local hour, so that the summary is there in the morning. */
#define PERIOD_HOUR 6

/* In WF_TABLE_META: when a period was last dealt with, and an Attempt. */
#define DONE_KEY "summary done"
#define ATTEMPT_KEY "summary attempt"

/* A summary that is being appended. A server may store it and fail only to tell us. */
typedef struct {
    gint64 time;
    WfId summary;
    WfId told[]; /* the messages that it tells of */
} Attempt;

static void clear_message(void *data)
{
    WfSummaryMessage *message = data;
    g_free(message->id);
    g_free(message->short_id);
    g_free(message->from);
    g_free(message->from_name);
    g_free(message->subject);
    g_free(message->reason);
}

static void clear_folder(void *data)
{
    WfSummaryFolder *folder = data;
    g_free(folder->name);
    g_array_unref(folder->messages);
}

void wf_summary_free(WfSummary *summary)
{
    if (summary)
        g_array_unref(summary->folders);
    g_free(summary);
}

static gboolean is_filed_and_unread(const WfSnapshot *snapshot, const WfExample *example)
{
    return example->label.basis == WF_BASIS_FILED && example->reading == WF_READING_UNREAD &&
           !example->accepted && wf_places_hold(example->places, example->label.folder) &&
           wf_folders_get(snapshot->folders, example->label.folder);
}

static void list_message(WfTxn *txn, WfSummaryFolder *folder, const WfExample *example)
{
    g_autoptr(WfDigest) digest = wf_digest_get(txn, &example->id);
    if (!digest)
        return;
    WfSummaryMessage message = {.id = wf_id_to_hex(&example->id),
                                .short_id = wf_names_short_id(txn, &example->id),
                                .arrived = example->arrived,
                                .from = g_strdup(digest->from),
                                .from_name = g_strdup(digest->from_name),
                                .subject = g_strdup(digest->subject),
                                .reason = g_strdup(digest->delivered_reason)};
    g_array_append_val(folder->messages, message);
}

static int compare_folders(const void *a, const void *b)
{
    return g_ascii_strcasecmp(((const WfSummaryFolder *)a)->name,
                              ((const WfSummaryFolder *)b)->name);
}

/* The folders take turns, so that a busy list does not crowd out the one bill. `by_folder` has, for
 * each of the summary's folders, an array of its WfExample. */
static void list_newest(WfTxn *txn, WfSummary *summary, const GPtrArray *by_folder)
{
    guint listed = 0;
    for (guint turn = 0; listed < MIN(summary->count, WF_SUMMARY_LISTED_MOST); turn++) {
        for (guint i = 0; i < by_folder->len; i++) {
            const GPtrArray *examples = by_folder->pdata[i];
            if (turn >= examples->len)
                continue;
            list_message(txn, &g_array_index(summary->folders, WfSummaryFolder, i),
                         examples->pdata[turn]);
            listed++;
        }
    }
}

static void add_folder(WfSummary *summary, const WfFolders *folders, const GPtrArray *examples)
{
    const WfExample *first = examples->pdata[0];
    WfSummaryFolder folder = {g_strdup(wf_folders_name(folders, first->label.folder)),
                              examples->len, g_array_new(FALSE, FALSE, sizeof(WfSummaryMessage))};
    g_array_set_clear_func(folder.messages, clear_message);
    g_array_append_val(summary->folders, folder);
    summary->count += examples->len;
}

/* With `told`, it leaves out what a summary has told of, and appends the others' ids to it. */
static WfSummary *gather(WfSnapshot *snapshot, GArray *told)
{
    WfSummary *summary = g_new0(WfSummary, 1);
    summary->folders = g_array_new(FALSE, FALSE, sizeof(WfSummaryFolder));
    g_array_set_clear_func(summary->folders, clear_folder);
    summary->weekly = snapshot->options.summary == WF_SUMMARY_WEEKLY;

    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    g_autoptr(GPtrArray) by_folder =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree GPtrArray **by_id = g_new0(GPtrArray *, wf_folders_limit(snapshot->folders));
    for (guint i = examples->len; i-- > 0;) {
        WfExample *example = examples->pdata[i];
        if (!is_filed_and_unread(snapshot, example))
            continue;
        if (told && (wf_handling_get(snapshot->txn, &example->id).done & WF_HANDLED_SUMMARISED)) {
            summary->earlier++;
            continue;
        }
        if (told)
            g_array_append_val(told, example->id);
        if (!by_id[example->label.folder])
            g_ptr_array_add(by_folder, by_id[example->label.folder] = g_ptr_array_new());
        g_ptr_array_add(by_id[example->label.folder], example);
    }
    for (guint i = 0; i < by_folder->len; i++)
        add_folder(summary, snapshot->folders, by_folder->pdata[i]);
    list_newest(snapshot->txn, summary, by_folder);
    g_array_sort(summary->folders, compare_folders);
    return summary;
}

WfSummary *wf_summary(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    g_autoptr(WfSummary) summary = snapshot ? gather(snapshot, NULL) : NULL;
    return summary && wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&summary) : NULL;
}

/* The number of the day, or of the week from Monday, in which a time falls. */
static guint32 period_of(gint64 time, WfSummaryPeriod period)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(wf_time_clamp(time));
    GDate date = {0};
    g_date_set_dmy(&date, g_date_time_get_day_of_month(local), g_date_time_get_month(local),
                   g_date_time_get_year(local));
    /* Julian day 1 was a Monday. */
    guint32 day = g_date_get_julian(&date) - 1 - (g_date_time_get_hour(local) < PERIOD_HOUR);
    return period == WF_SUMMARY_WEEKLY ? day / G_DATE_SUNDAY : day;
}

static gboolean is_due(WfSnapshot *snapshot, gint64 now)
{
    WfSummaryPeriod period = snapshot->options.summary;
    if (!snapshot->options.filing || period == WF_SUMMARY_OFF)
        return FALSE;
    g_autoptr(GVariant) record =
        wf_txn_get_record(snapshot->txn, WF_TABLE_META, wf_slice_text(DONE_KEY), "x");
    gint64 done = record ? g_variant_get_int64(record) : 0;
    /* One run under a fast clock must not stop all later summaries. */
    return period_of(now, period) > period_of(done, period) || wf_time_is_future(done, now);
}

static void close_period(WfTxn *txn, gint64 time)
{
    wf_txn_put_record(txn, WF_TABLE_META, wf_slice_text(DONE_KEY), g_variant_new_int64(time));
    wf_txn_delete(txn, WF_TABLE_META, wf_slice_text(ATTEMPT_KEY));
}

static gboolean was_imported(WfTxn *txn, const WfId *id)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_COPIES);
    for (WfSlice value; wf_cursor_next(cursor, NULL, &value);)
        if (value.size == sizeof *id && memcmp(value.data, id, sizeof *id) == 0)
            return TRUE;
    return FALSE;
}

/* Takes note of the attempt on record, if its summary is known to have reached the inbox. */
static void settle_attempt(WfTxn *txn, gboolean appended)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_META, wf_slice_text(ATTEMPT_KEY), &value) ||
        value.size < sizeof(Attempt))
        return;
    g_autofree Attempt *attempt = g_memdup2(value.data, value.size);
    if (!appended && !was_imported(txn, &attempt->summary))
        return;
    for (gsize i = 0; i < (value.size - sizeof *attempt) / sizeof(WfId); i++)
        if (wf_txn_get(txn, WF_TABLE_EXAMPLES, WF_SLICE(attempt->told[i]), NULL))
            wf_handling_mark(txn, &attempt->told[i], WF_HANDLED_SUMMARISED);
    close_period(txn, attempt->time);
}

static void record_attempt(WfTxn *txn, const Attempt *head, const GArray *told)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)head, sizeof *head);
    g_byte_array_append(bytes, (const guint8 *)told->data, told->len * sizeof(WfId));
    wf_txn_put(txn, WF_TABLE_META, wf_slice_text(ATTEMPT_KEY), (WfSlice){bytes->data, bytes->len});
    wf_message_set_summary(txn, &head->summary);
}

/* Writes the summary, unless none is called for, and makes the store ready for it. */
static gboolean prepare(WfMailbox *mailbox, WfSummaryWriter write, GBytes **message, guint *count,
                        GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    settle_attempt(snapshot->txn, FALSE);
    g_autoptr(GArray) told = g_array_new(FALSE, FALSE, sizeof(WfId));
    g_autoptr(WfSummary) summary = is_due(snapshot, now) ? gather(snapshot, told) : NULL;
    if (summary && summary->count == 0) {
        close_period(snapshot->txn, now);
    } else if (summary) {
        *message = write(summary, mailbox, mailbox->settings);
        *count = summary->count;
        g_autoptr(WfDigest) digest = wf_digest_read(*message, WF_READ_TEXT, error);
        if (!digest)
            return FALSE;
        record_attempt(snapshot->txn, &(Attempt){now, digest->id}, told);
    }
    return wf_change_commit_unrecorded(snapshot, error);
}

static gboolean finish(WfMailbox *mailbox, gboolean appended, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    if (appended)
        settle_attempt(snapshot->txn, TRUE);
    else
        close_period(snapshot->txn, g_get_real_time() / G_USEC_PER_SEC);
    return wf_change_commit_unrecorded(snapshot, error);
}

static gboolean append(WfMailbox *mailbox, WfSource *source, GBytes *message, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (wf_append_to_inbox(mailbox, source, message, NULL, &problem))
        return finish(mailbox, TRUE, error);
    /* A mailbox that we may not change is reported once a period, and not at every import. */
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_PERMISSION) ||
        g_error_matches(problem, WF_ERROR, WF_ERROR_DATA))
        finish(mailbox, FALSE, NULL);
    g_propagate_prefixed_error(error, g_steal_pointer(&problem),
                               "cannot add the summary to the inbox: ");
    return FALSE;
}

gboolean wf_summary_deliver(WfMailbox *mailbox, WfSource *source, WfSummaryWriter write,
                            guint *count, GError **error)
{
    *count = 0;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot || !is_due(snapshot, g_get_real_time() / G_USEC_PER_SEC))
        return snapshot != NULL;
    g_clear_pointer(&snapshot, wf_snapshot_free);

    /* The lock keeps the timer and `watch` from each appending one. */
    g_autoptr(WfPlacesLock) lock = wf_places_lock(mailbox, error);
    g_autoptr(GBytes) message = NULL;
    guint told = 0;
    if (!lock || !prepare(mailbox, write, &message, &told, error) ||
        (message && !append(mailbox, source, message, error)))
        return FALSE;
    *count = told;
    return TRUE;
}
