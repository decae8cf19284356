#include "learner/sort.h"

#include "learner/core/decision.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/places-lock.h"
#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/judge.h"
#include "learner/message.h"
#include "learner/ops/sort/move-log.h"
#include "learner/source/maildir.h"

#define PROGRESS_STEP 64

typedef struct {
    WfMailbox *mailbox;
    WfSource *source;
    WfJudge *judge;
    WfMaildirMover *mover;
    WfSortReport *sorted;
    GArray *entries;   /* WfMoveLogEntry, for the messages that can move, */
    GPtrArray *movers; /* and the WfSortedMessage of each */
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

static void clear_plan(Plan *plan)
{
    wf_source_free(plan->source);
    wf_judge_free(plan->judge);
    wf_maildir_mover_free(plan->mover);
    wf_sort_report_free(plan->sorted);
    g_array_unref(plan->entries);
    g_ptr_array_unref(plan->movers);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static gboolean is_own_maildir(const WfSourceFolder *folder, const char *name)
{
    return g_str_equal(folder->name, name) && !folder->foreign && wf_is_maildir(folder->path);
}

static const char *directory_of(const WfSource *source, const char *name)
{
    const GPtrArray *folders = wf_source_folders(source);
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (is_own_maildir(folder, name))
            return folder->path;
    }
    return NULL;
}

static const char *find_obstacle(const Plan *plan, const WfMoveLogEntry *entry,
                                 const WfExample *example, const char *path)
{
    if (!entry->directory)
        return "this Maildir has no such folder";
    if (example && example->label.basis == WF_BASIS_FILED)
        return "it was filed once, and is back";
    if (g_strcmp0(wf_maildir_mover_find(plan->mover, entry->inbox, entry->stem), path) != 0)
        return "another file in the inbox has its name";
    if (!wf_maildir_mover_keeps_keywords(path, entry->inbox, entry->directory))
        return "its tags would change; move it in your mail program";
    return NULL;
}

static gboolean add_to_plan(Plan *plan, const char *inbox, WfSortedMessage *message,
                            const WfDigest *digest, double confidence, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return FALSE;
    g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &digest->id);
    const WfFolder *folder = wf_folders_find(snapshot->folders, message->folder);
    WfMoveLogEntry entry = {
        .id = digest->id,
        .inbox = g_strdup(inbox),
        .stem = wf_stem_of(message->path),
        .directory = g_strdup(directory_of(plan->source, message->folder)),
        .folder = folder ? folder->id : WF_NO_FOLDER,
        .confidence = confidence,
        .old_status = example ? example->delivered_status : WF_STATUS_NONE,
        .old_folder = example ? example->delivered_folder : WF_NO_FOLDER,
        .old_confidence = example ? example->delivered_confidence : 0,
    };
    message->stays = g_strdup(find_obstacle(plan, &entry, example, message->path));
    if (!message->stays)
        entry.new_stem = wf_maildir_mover_reserve(plan->mover, entry.directory, entry.stem);
    g_array_append_val(plan->entries, entry);
    if (message->stays)
        g_array_set_size(plan->entries, plan->entries->len - 1);
    else
        g_ptr_array_add(plan->movers, message);
    return TRUE;
}

static gboolean consider(Plan *plan, const char *inbox, const WfSourceMessage *file, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = wf_source_read(plan->source, file, &problem);
    g_autoptr(WfDigest) digest = bytes ? wf_digest_read(bytes, WF_READ_TEXT, &problem) : NULL;
    if (!digest) {
        if (bytes)
            g_prefix_error(&problem, "%s: ", file->path);
        g_ptr_array_add(plan->sorted->problems, g_strdup(problem->message));
        return TRUE;
    }
    g_autoptr(WfVerdict) verdict = wf_judge_message(plan->judge, plan->mailbox, bytes, error);
    if (!verdict || !verdict->folder)
        return verdict != NULL;

    WfSortedMessage *message = g_new(WfSortedMessage, 1);
    *message = (WfSortedMessage){.path = g_strdup(file->path),
                                 .from = g_strdup(digest->from),
                                 .subject = g_strdup(digest->subject),
                                 .folder = g_strdup(verdict->folder),
                                 .reason = g_strdup(verdict->reason)};
    g_ptr_array_add(plan->sorted->messages, message);
    return add_to_plan(plan, inbox, message, digest, verdict->confidence, error);
}

static gboolean plan_inbox(Plan *plan, const WfSourceFolder *inbox, WfProgressFunc progress,
                           GError **error)
{
    g_autoptr(GArray) files = wf_source_list(plan->source, inbox, error);
    for (guint i = 0; files && i < files->len; i++) {
        const WfSourceMessage *file = &g_array_index(files, WfSourceMessage, i);
        plan->sorted->inbox += !file->deleted;
        if (!file->deleted && !consider(plan, inbox->path, file, error))
            return FALSE;
        if (progress && i % PROGRESS_STEP == 0)
            progress("Sorting", i, files->len);
    }
    return files != NULL;
}

static gboolean make_plan(Plan *plan, const char *maildir, WfProgressFunc progress, GError **error)
{
    plan->source = wf_source_open(maildir, error);
    if (!plan->source)
        return FALSE;
    if (!directory_of(plan->source, WF_INBOX))
        return wf_fail(error, WF_ERROR_DATA,
                       "%s is not a Maildir with an inbox; name the top of your mail", maildir);
    /* The top directory and INBOX/ in it may both be inboxes. */
    const GPtrArray *folders = wf_source_folders(plan->source);
    for (guint i = 0; i < folders->len; i++)
        if (is_own_maildir(folders->pdata[i], WF_INBOX) &&
            !plan_inbox(plan, folders->pdata[i], progress, error))
            return FALSE;
    return TRUE;
}

static gboolean carry_out(Plan *plan, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_WRITE, error);
    if (!snapshot || !wf_move_log_open(plan->mailbox, plan->entries, error))
        return FALSE;
    /* Looked into afresh: the user may have read mail while we judged it. */
    g_autoptr(WfMaildirMover) mover = wf_maildir_mover_new();
    for (guint i = 0; i < plan->entries->len; i++) {
        const WfMoveLogEntry *entry = &g_array_index(plan->entries, WfMoveLogEntry, i);
        WfSortedMessage *message = plan->movers->pdata[i];
        g_autoptr(GError) problem = NULL;
        if (wf_maildir_mover_move(mover, entry->inbox, entry->stem, entry->directory,
                                  entry->new_stem, &problem)) {
            message->new_path =
                g_strdup(wf_maildir_mover_find(mover, entry->directory, entry->new_stem));
        } else {
            message->stays = g_strdup(problem->message);
            plan->sorted->failed += problem->code != WF_ERROR_NO_INPUT;
        }
    }
    return wf_maildir_mover_flush(mover, error) &&
           wf_move_log_close(snapshot, plan->mailbox, error);
}

WfSortReport *wf_sort(WfMailbox *mailbox, const char *maildir, gboolean move,
                      WfProgressFunc progress, GError **error)
{
    g_auto(Plan) plan = {.mailbox = mailbox,
                         .judge = wf_judge_new(),
                         .mover = wf_maildir_mover_new(),
                         .sorted = g_new0(WfSortReport, 1),
                         .entries = wf_move_log_new(),
                         .movers = g_ptr_array_new()};
    plan.sorted->messages = g_ptr_array_new_with_free_func(free_message);
    plan.sorted->problems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(WfPlacesLock) lock = move ? wf_places_lock(mailbox, error) : NULL;
    if (move && (!lock || !wf_move_log_recover(mailbox, error)))
        return NULL;
    if (!make_plan(&plan, maildir, progress, error))
        return NULL;
    if (move && plan.entries->len > 0 && !carry_out(&plan, error))
        return NULL;
    return g_steal_pointer(&plan.sorted);
}
