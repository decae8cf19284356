#include "learner/ops/sort/plan.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/error.h"
#include "learner/message.h"
#include "learner/ops/import/copies.h"
#include "learner/ops/judge-private.h"
#include "learner/ops/sort/move-log.h"

/* The messages of a large inbox are moved and recorded in one go, so this is kept of each. */
typedef struct {
    WfSortedMessage *report;
    WfId id;
    double confidence;
    WfDigest *digest; /* only if the store does not have the message yet */
} Filing;

static void free_message(void *data)
{
    WfSortedMessage *message = data;
    g_free(message->path);
    g_free(message->from);
    g_free(message->subject);
    g_free(message->folder);
    g_free(message->reason);
    g_free(message->stays);
    g_free(message->new_path);
    g_free(message);
}

WfSortReport *wf_sort_report_new(void)
{
    WfSortReport *sorted = g_new0(WfSortReport, 1);
    sorted->messages = g_ptr_array_new_with_free_func(free_message);
    sorted->problems = g_ptr_array_new_with_free_func(g_free);
    return sorted;
}

void wf_sort_report_free(WfSortReport *sorted)
{
    if (!sorted)
        return;
    g_ptr_array_unref(sorted->messages);
    g_ptr_array_unref(sorted->problems);
    g_free(sorted);
}

static void clear_filing(void *filing)
{
    wf_digest_free(((Filing *)filing)->digest);
}

/* Folders such as Old/Inbox, or Posteingang beside the real INBOX, are no targets. But new mail
 * does not arrive there either, so what lies in them is not ours to take away. */
static gboolean receives_mail(const WfSource *source, const WfSourceFolder *folder)
{
    if (folder->role != WF_ROLE_INBOX || folder->foreign || folder->unread)
        return FALSE;
    return folder->account || g_str_equal(folder->name, WF_INBOX) ||
           (!strchr(folder->name, '/') && !wf_source_find(source, WF_INBOX));
}

static gboolean fail_without_inbox(const WfSource *source, GError **error)
{
    return wf_fail(error, WF_ERROR_DATA,
                   "%s is not a mailbox with an inbox; name the top of your mail",
                   wf_source_path(source));
}

gboolean wf_sort_check_movable(const WfSource *source, GError **error)
{
    const GPtrArray *folders = wf_source_folders(source);
    const char *cause = NULL;
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (receives_mail(source, folder) && !folder->read_only)
            return TRUE;
        cause = receives_mail(source, folder) ? folder->read_only : cause;
    }
    if (!cause)
        return fail_without_inbox(source, error);
    return wf_fail(error, WF_ERROR_DATA, "cannot move mail in %s: %s", wf_source_path(source),
                   cause);
}

static gboolean list_inbox(WfSortPlan *plan, const WfSourceFolder *inbox, GError **error)
{
    GArray *messages = wf_source_list(plan->source, inbox, error);
    if (!messages)
        return FALSE;
    g_ptr_array_add(plan->listings, messages);
    for (guint i = 0; i < messages->len; i++)
        if (!g_array_index(messages, WfSourceMessage, i).deleted)
            g_ptr_array_add(plan->inbox, &g_array_index(messages, WfSourceMessage, i));
    plan->sorted->inbox = plan->inbox->len;
    return TRUE;
}

/* There may be several inboxes: one for each account, or a Maildir's top and INBOX/ in it. */
static gboolean list_inboxes(WfSortPlan *plan, GError **error)
{
    const GPtrArray *folders = wf_source_folders(plan->source);
    for (guint i = 0; i < folders->len; i++)
        if (receives_mail(plan->source, folders->pdata[i]) &&
            !list_inbox(plan, folders->pdata[i], error))
            return FALSE;
    return plan->listings->len > 0 || fail_without_inbox(plan->source, error);
}

WfSortPlan *wf_sort_plan_new(WfMailbox *mailbox, WfSource *source, GError **error)
{
    g_autoptr(WfSortPlan) plan = g_new(WfSortPlan, 1);
    *plan = (WfSortPlan){.mailbox = mailbox,
                         .source = source,
                         .judge = wf_judge_new(),
                         .sorted = wf_sort_report_new(),
                         .inbox = g_ptr_array_new(),
                         .listings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         .moves = wf_source_moves_new(),
                         .filings = g_array_new(FALSE, FALSE, sizeof(Filing))};
    g_array_set_clear_func(plan->filings, clear_filing);
    return list_inboxes(plan, error) ? g_steal_pointer(&plan) : NULL;
}

void wf_sort_plan_free(WfSortPlan *plan)
{
    if (!plan)
        return;
    wf_judge_free(plan->judge);
    wf_sort_report_free(plan->sorted);
    g_array_unref(plan->moves);
    g_array_unref(plan->filings);
    g_ptr_array_unref(plan->inbox);
    g_ptr_array_unref(plan->listings);
    g_free(plan);
}

WfCopyState wf_sort_plan_identify(const WfSortPlan *plan, WfTxn *txn,
                                  const WfSourceMessage *message, WfId *id)
{
    WfCopyKey key = wf_copy_key_in(wf_source_id(plan->source), message);
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_COPIES, WF_SLICE(key), &value))
        return WF_COPY_UNKNOWN;
    if (value.size != sizeof *id)
        return WF_COPY_DROPPED;
    memcpy(id, value.data, sizeof *id);
    return WF_COPY_KNOWN;
}

gboolean wf_sort_plan_judge(WfSortPlan *plan, const WfSourceMessage *message, gboolean once_read,
                            WfJudged *judged, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = wf_source_read(plan->source, message, &problem);
    *judged =
        (WfJudged){message, bytes ? wf_digest_read(bytes, WF_READ_TEXT, &problem) : NULL, NULL};
    if (!judged->digest) {
        if (bytes)
            g_prefix_error(&problem, "%s: ", message->path);
        /* A message that a mail program has moved since it was listed is no fault. */
        if (!g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT))
            g_ptr_array_add(plan->sorted->problems, g_strdup(problem->message));
        return TRUE;
    }
    judged->verdict = wf_judge_keeping_digest(plan->judge, plan->mailbox, bytes, once_read,
                                              &judged->digest, error);
    return judged->verdict != NULL;
}

void wf_judged_clear(WfJudged *judged)
{
    g_clear_pointer(&judged->digest, wf_digest_free);
    g_clear_pointer(&judged->verdict, wf_verdict_free);
}

static const char *find_obstacle(const WfSortPlan *plan, const WfSourceMove *move,
                                 const WfExample *example)
{
    if (!move->to)
        return "your mail has no such folder";
    if (example && example->label.basis == WF_BASIS_FILED)
        return "it was filed once, and is back";
    return wf_source_obstacle(plan->source, move->message, move->to);
}

gboolean wf_sort_plan_add(WfSortPlan *plan, WfTxn *txn, WfJudged *judged)
{
    const WfDigest *digest = judged->digest;
    const WfVerdict *verdict = judged->verdict;
    WfSortedMessage *report = g_new(WfSortedMessage, 1);
    *report = (WfSortedMessage){.path = g_strdup(judged->message->path),
                                .from = g_strdup(digest->from),
                                .subject = g_strdup(digest->subject),
                                .folder = g_strdup(verdict->folder),
                                .reason = g_strdup(verdict->reason)};
    g_ptr_array_add(plan->sorted->messages, report);

    g_autoptr(WfExample) example = wf_example_get(txn, &digest->id);
    WfSourceMove move = {.message = judged->message,
                         .to = wf_source_find(plan->source, verdict->folder)};
    report->stays = g_strdup(find_obstacle(plan, &move, example));
    if (report->stays)
        return FALSE;
    Filing filing = {report, digest->id, verdict->confidence, NULL};
    filing.digest = example ? NULL : g_steal_pointer(&judged->digest);
    g_array_append_val(plan->moves, move);
    g_array_append_val(plan->filings, filing);
    return TRUE;
}

static void plan_entry(WfSnapshot *snapshot, WfMoveRecord *record, const WfSourceMove *move,
                       const Filing *filing)
{
    if (filing->digest && !wf_message_is_forgotten(snapshot->txn, &filing->id))
        wf_example_free(wf_intake_message(snapshot, filing->digest, move->message->modified, NULL));
    WfMoveEntry *entry = wf_move_log_plan(snapshot, record, &filing->id, move, WF_BASIS_FILED);
    entry->confidence = filing->confidence;
    entry->reason = g_strdup(filing->report->reason);
}

static void note_result(WfSortPlan *plan, WfTxn *txn, const WfSourceMove *move,
                        const Filing *filing)
{
    const GError *problem = move->error;
    filing->report->new_path = g_strdup(move->new_path);
    filing->report->stays = problem ? g_strdup(problem->message) : NULL;
    filing->report->gone = g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT);
    plan->sorted->failed += problem && !filing->report->gone;
    g_autoptr(WfExample) example = problem ? NULL : wf_example_get(txn, &filing->id);
    /* If the user reads it before the next import, they have read it in its folder. */
    if (example && !move->message->seen) {
        example->reading = WF_READING_UNREAD;
        wf_example_put(txn, example);
    }
}

static char *describe(const WfSortPlan *plan, const char *action)
{
    guint count = plan->filings->len;
    if (count == 1)
        return g_strdup_printf("%s: 1 message to %s", action,
                               g_array_index(plan->filings, Filing, 0).report->folder);
    return g_strdup_printf("%s: %u messages", action, count);
}

gboolean wf_sort_plan_carry_out(WfSortPlan *plan, const char *action, GError **error)
{
    if (plan->moves->len == 0)
        return TRUE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    WfSourceMove *moves = (WfSourceMove *)plan->moves->data;
    const Filing *filings = (Filing *)plan->filings->data;
    g_autoptr(WfMoveRecord) record = wf_move_record_new(wf_source_path(plan->source));
    record->description = action ? describe(plan, action) : NULL;
    record->unasked = action != NULL;
    for (guint i = 0; i < plan->moves->len; i++)
        plan_entry(snapshot, record, &moves[i], &filings[i]);
    if (!wf_move_log_carry_out(snapshot, plan->mailbox, plan->source, record, moves, error))
        return FALSE;

    for (guint i = 0; i < plan->moves->len; i++)
        note_result(plan, snapshot->txn, &moves[i], &filings[i]);
    g_autofree char *description = wf_move_log_describe(record);
    if (record->entries->len > 0 &&
        !(record->unasked ? wf_change_commit_unrecorded(snapshot, error)
                          : wf_change_commit(snapshot, description, NULL, error)))
        return FALSE;
    return wf_move_log_close(plan->mailbox, error);
}
