#include "learner/sort.h"

#include "learner/core/change.h"
#include "learner/core/intake.h"
#include "learner/core/places-lock.h"
#include "learner/error.h"
#include "learner/judge.h"
#include "learner/message.h"
#include "learner/ops/sort/move-log.h"

#define PROGRESS_STEP 64

/* The messages of a large inbox are moved and recorded in one go, so this is kept of each. */
typedef struct {
    WfSortedMessage *report;
    WfId id;
    double confidence;
    WfDigest *digest; /* only if the store does not have the message yet */
} Filing;

typedef struct {
    WfMailbox *mailbox;
    WfSource *source;
    WfJudge *judge;
    WfSortReport *sorted;
    GPtrArray *listings; /* the arrays that `moves` points into */
    GArray *moves;       /* WfSourceMove, for the messages that can move */
    GArray *filings;     /* a Filing for each of those */
} Plan;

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

static void clear_plan(Plan *plan)
{
    wf_judge_free(plan->judge);
    wf_sort_report_free(plan->sorted);
    g_array_unref(plan->moves);
    g_array_unref(plan->filings);
    g_ptr_array_unref(plan->listings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static const char *find_obstacle(const Plan *plan, const WfSourceMove *move,
                                 const WfExample *example)
{
    if (!move->to)
        return "your mail has no such folder";
    if (example && example->label.basis == WF_BASIS_FILED)
        return "it was filed once, and is back";
    return wf_source_obstacle(plan->source, move->message, move->to);
}

/* Takes the digest, if it must keep it. */
static gboolean add_to_plan(Plan *plan, const WfSourceMessage *message, const WfVerdict *verdict,
                            WfDigest **digest, GError **error)
{
    WfSortedMessage *report = g_new(WfSortedMessage, 1);
    *report = (WfSortedMessage){.path = g_strdup(message->path),
                                .from = g_strdup((*digest)->from),
                                .subject = g_strdup((*digest)->subject),
                                .folder = g_strdup(verdict->folder),
                                .reason = g_strdup(verdict->reason)};
    g_ptr_array_add(plan->sorted->messages, report);

    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return FALSE;
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &(*digest)->id);
    WfSourceMove move = {.message = message, .to = wf_source_find(plan->source, verdict->folder)};
    report->stays = g_strdup(find_obstacle(plan, &move, example));
    if (report->stays)
        return TRUE;
    Filing filing = {report, (*digest)->id, verdict->confidence, NULL};
    filing.digest = example ? NULL : g_steal_pointer(digest);
    g_array_append_val(plan->moves, move);
    g_array_append_val(plan->filings, filing);
    return TRUE;
}

static gboolean consider(Plan *plan, const WfSourceMessage *message, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = wf_source_read(plan->source, message, &problem);
    g_autoptr(WfDigest) digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, &problem) : NULL;
    if (!digest) {
        if (bytes)
            g_prefix_error(&problem, "%s: ", message->path);
        g_ptr_array_add(plan->sorted->problems, g_strdup(problem->message));
        return TRUE;
    }
    g_autoptr(WfVerdict) verdict = wf_judge_message(plan->judge, plan->mailbox, bytes, error);
    return verdict && (!verdict->folder || add_to_plan(plan, message, verdict, &digest, error));
}

static gboolean plan_inbox(Plan *plan, const WfSourceFolder *inbox, WfProgressFunc progress,
                           GError **error)
{
    GArray *messages = wf_source_list(plan->source, inbox, error);
    if (!messages)
        return FALSE;
    g_ptr_array_add(plan->listings, messages);
    for (guint i = 0; i < messages->len; i++)
        if (!g_array_index(messages, WfSourceMessage, i).deleted)
            wf_source_expect(plan->source, &g_array_index(messages, WfSourceMessage, i));
    for (guint i = 0; i < messages->len; i++) {
        const WfSourceMessage *message = &g_array_index(messages, WfSourceMessage, i);
        plan->sorted->inbox += !message->deleted;
        if (!message->deleted && !consider(plan, message, error))
            return FALSE;
        if (progress && i % PROGRESS_STEP == 0)
            progress("Sorting", i, messages->len);
    }
    return TRUE;
}

/* A folder such as Old/Inbox is no target, but new mail does not arrive there either. */
static gboolean receives_mail(const WfSourceFolder *folder)
{
    return folder->role == WF_ROLE_INBOX && !folder->foreign && !folder->unread &&
           (folder->account || !strchr(folder->name, '/'));
}

/* There may be several inboxes: one for each account, or a Maildir's top and INBOX/ in it. */
static gboolean make_plan(Plan *plan, WfProgressFunc progress, GError **error)
{
    const GPtrArray *folders = wf_source_folders(plan->source);
    for (guint i = 0; i < folders->len; i++)
        if (receives_mail(folders->pdata[i]) &&
            !plan_inbox(plan, folders->pdata[i], progress, error))
            return FALSE;
    return plan->listings->len > 0 ||
           wf_fail(error, WF_ERROR_DATA,
                   "%s is not a mailbox with an inbox; name the top of your mail",
                   wf_source_path(plan->source));
}

static gboolean check_movable(const WfSource *source, GError **error)
{
    const GPtrArray *folders = wf_source_folders(source);
    const char *cause = NULL;
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (receives_mail(folder) && !folder->read_only)
            return TRUE;
        cause = receives_mail(folder) ? folder->read_only : cause;
    }
    return !cause || wf_fail(error, WF_ERROR_DATA, "cannot move mail in %s: %s",
                             wf_source_path(source), cause);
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

static gboolean carry_out(Plan *plan, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    WfSourceMove *moves = (WfSourceMove *)plan->moves->data;
    g_autoptr(WfMoveRecord) record = wf_move_record_new(wf_source_path(plan->source));
    for (guint i = 0; i < plan->moves->len; i++)
        plan_entry(snapshot, record, &moves[i], &g_array_index(plan->filings, Filing, i));
    if (!wf_move_log_carry_out(snapshot, plan->mailbox, plan->source, record, moves, error))
        return FALSE;

    for (guint i = 0; i < plan->moves->len; i++) {
        WfSortedMessage *report = g_array_index(plan->filings, Filing, i).report;
        const GError *problem = moves[i].error;
        report->new_path = g_strdup(moves[i].new_path);
        report->stays = problem ? g_strdup(problem->message) : NULL;
        plan->sorted->failed += problem && !g_error_matches(problem, WF_ERROR, WF_ERROR_NO_INPUT);
    }
    g_autofree char *description = wf_move_log_describe(record);
    return (record->entries->len == 0 || wf_change_commit(snapshot, description, NULL, error)) &&
           wf_move_log_close(plan->mailbox, error);
}

WfSortReport *wf_sort(WfMailbox *mailbox, WfSource *source, gboolean move, WfProgressFunc progress,
                      GError **error)
{
    g_auto(Plan) plan = {.mailbox = mailbox,
                         .source = source,
                         .judge = wf_judge_new(),
                         .sorted = g_new0(WfSortReport, 1),
                         .listings = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                         .moves = wf_source_moves_new(),
                         .filings = g_array_new(FALSE, FALSE, sizeof(Filing))};
    g_array_set_clear_func(plan.filings, clear_filing);
    plan.sorted->messages = g_ptr_array_new_with_free_func(free_message);
    plan.sorted->problems = g_ptr_array_new_with_free_func(g_free);
    if (move && !check_movable(source, error))
        return NULL;
    g_autoptr(WfPlacesLock) lock = move ? wf_places_lock(mailbox, error) : NULL;
    if (move && (!lock || !wf_move_log_recover(mailbox, error)))
        return NULL;
    if (!make_plan(&plan, progress, error))
        return NULL;
    if (move && plan.moves->len > 0 && !carry_out(&plan, error))
        return NULL;
    return g_steal_pointer(&plan.sorted);
}
