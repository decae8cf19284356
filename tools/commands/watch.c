#include "learner/watch.h"
#include "learner/import.h"
#include "learner/status.h"
#include "learner/users.h"
#include "tools/commands.h"
#include "tools/flush.h"
#include "tools/mail-access.h"
#include "tools/output.h"
#include "tools/report/sorted.h"
#include "tools/stop.h"
#include "tools/summary-mail.h"

#include <unistd.h>

/* New mail is filed at once. An import, which learns moves, looks at every folder, so it waits this
 * long after a change, and also runs unasked, since not every change is reported. Both pauses grow
 * with the time that an import takes, so that a large mailbox does not keep the machine busy. */
#define PAUSE_AFTER_CHANGE G_TIME_SPAN_SECOND
#define PAUSE_AFTER_CHANGE_FACTOR 10
#define PAUSE_UNASKED G_TIME_SPAN_MINUTE
#define PAUSE_UNASKED_FACTOR 100
#define PAUSE_MOST (10 * G_TIME_SPAN_MINUTE)

/* The pause after a failure doubles from the first of these to the second. */
#define RETRY_FIRST_MILLISECONDS 1000U
#define RETRY_MOST_MILLISECONDS 60000U

typedef struct {
    WfCall *call;
    WfSource *source;
    int stop_fd;
    GHashTable *warned;  /* the problems that have been reported, each of which is said once */
    GHashTable *folders; /* the names of the source's folders at the last import */

    gboolean mail_has_come;
    gint64 import_at;   /* in monotonic time */
    gint64 import_took; /* the quicker of the last two, since one may have had much to read */
    gint64 last_took;
    guint retry; /* the pause after the last failure; 0 if the last step succeeded */
} Watcher;

static void warn_once(Watcher *watcher, const char *problem)
{
    if (g_hash_table_add(watcher->warned, g_strdup(problem)))
        wf_warn("%s", problem);
}

static void warn_of_problems(Watcher *watcher, const GPtrArray *problems)
{
    for (guint i = 0; i < problems->len; i++) {
        g_autofree char *text = g_strconcat("skipped: ", problems->pdata[i], NULL);
        warn_once(watcher, text);
    }
}

/* Takes the report. */
static gboolean report_filed(Watcher *watcher, WfSortReport *report)
{
    g_autoptr(WfSortReport) sorted = report;
    if (!sorted)
        return FALSE;
    warn_of_problems(watcher, sorted->problems);
    for (guint i = 0; i < sorted->messages->len; i++) {
        const WfSortedMessage *message = sorted->messages->pdata[i];
        if (message->gone)
            continue;
        if (message->stays) {
            g_autofree char *text = g_strdup_printf("mail for %s stays in the inbox: %s",
                                                    message->folder, message->stays);
            warn_once(watcher, text);
        } else if (watcher->call->json) {
            wf_print_json(wf_report_sorted(message));
        } else if (isatty(STDOUT_FILENO)) {
            wf_say("Filed in %s: \"%s\" from %s", message->folder, message->subject, message->from);
            wf_say_wrapped("    ", "%s", message->reason);
        } else {
            /* The system's log is no place for what people write to each other. */
            wf_say("Filed a message in %s.", message->folder);
        }
    }
    return TRUE;
}

/* Says what the user's changes to their folders mean for the filing. */
static void report_folders(const Watcher *watcher, const WfImported *imported)
{
    gboolean is_first = g_hash_table_size(watcher->folders) == 0;
    for (guint i = 0; i < imported->folders->len; i++) {
        const WfImportedFolder *folder = imported->folders->pdata[i];
        if (folder->was)
            wf_say("%s is now called %s.", folder->was, folder->name);
        if (folder->held && !is_first && !g_hash_table_contains(watcher->folders, folder->name))
            wf_say("Nothing is filed into %s: %s.", folder->name, folder->held);
    }
    for (guint i = 0; i < imported->deleted->len; i++)
        wf_say("%s is gone, so nothing more is filed there.", (char *)imported->deleted->pdata[i]);
}

static void remember_folders(Watcher *watcher)
{
    const GPtrArray *folders = wf_source_folders(watcher->source);
    g_hash_table_remove_all(watcher->folders);
    for (guint i = 0; i < folders->len; i++)
        g_hash_table_add(watcher->folders, g_strdup(((WfSourceFolder *)folders->pdata[i])->name));
}

static gboolean folders_have_changed(const Watcher *watcher)
{
    const GPtrArray *folders = wf_source_folders(watcher->source);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < folders->len; i++) {
        char *name = ((WfSourceFolder *)folders->pdata[i])->name;
        if (!g_hash_table_contains(watcher->folders, name))
            return TRUE;
        g_hash_table_add(names, name);
    }
    return g_hash_table_size(names) != g_hash_table_size(watcher->folders);
}

static gboolean import(Watcher *watcher, GError **error)
{
    WfCall *call = watcher->call;
    g_autoptr(WfImported) imported = wf_import_source(
        call->mailbox, watcher->source, watcher->last_took ? NULL : wf_progress, error);
    wf_progress_end();
    if (!imported)
        return FALSE;
    warn_of_problems(watcher, imported->problems);
    for (guint i = 0; i < imported->folders->len; i++) {
        const WfImportedFolder *folder = imported->folders->pdata[i];
        if (folder->unreadable)
            warn_once(watcher, folder->skipped);
    }
    if (!call->json)
        report_folders(watcher, imported);
    remember_folders(watcher);
    if (imported->moved && !call->json)
        wf_say("Learned from %u move%s of yours.", imported->moved, wf_plural(imported->moved));
    return wf_compact_if_wasteful(call->mailbox, error);
}

/* A full mailbox, say, must not hold up the filing. The next import tries again. */
static void deliver_summary(Watcher *watcher)
{
    g_autoptr(GError) error = NULL;
    guint count;
    if (!wf_summary_deliver(watcher->call->mailbox, watcher->source, wf_summary_mail, &count,
                            &error))
        warn_once(watcher, error->message);
    else if (count && !watcher->call->json)
        wf_say("Put a summary of %u message%s into the inbox.", count, wf_plural(count));
}

static gint64 pause_for(const Watcher *watcher, gint64 least, int factor)
{
    return CLAMP(factor * watcher->import_took, least, PAUSE_MOST);
}

/* New mail is looked for after the import, since what the user did during an outage bears on it. */
static gboolean catch_up(Watcher *watcher, GError **error)
{
    WfMailbox *mailbox = watcher->call->mailbox;
    gint64 began = g_get_monotonic_time();
    if (!import(watcher, error))
        return FALSE;
    gint64 took = g_get_monotonic_time() - began;
    watcher->import_took = MIN(took, watcher->last_took);
    watcher->last_took = took;
    if (!report_filed(watcher, wf_watch_new_mail(mailbox, watcher->source, error)) ||
        !report_filed(watcher, wf_sort_read_mail(mailbox, watcher->source, error)))
        return FALSE;
    deliver_summary(watcher);
    watcher->import_at =
        g_get_monotonic_time() + pause_for(watcher, PAUSE_UNASKED, PAUSE_UNASKED_FACTOR);
    return TRUE;
}

static gboolean wait_for_change(Watcher *watcher, GError **error)
{
    /* After a failure it only finds out whether waiting works again. */
    gint64 left = watcher->retry ? 0 : MAX(watcher->import_at - g_get_monotonic_time(), 0);
    WfSourceChanges changes;
    if (!wf_source_wait(watcher->source, watcher->stop_fd, left / G_TIME_SPAN_MILLISECOND + 1,
                        &changes, error))
        return FALSE;
    watcher->mail_has_come = (changes & WF_CHANGE_INBOX) != 0;
    gint64 soon =
        g_get_monotonic_time() + pause_for(watcher, PAUSE_AFTER_CHANGE, PAUSE_AFTER_CHANGE_FACTOR);
    if (changes != WF_CHANGE_NONE)
        watcher->import_at = MIN(watcher->import_at, soon);
    return TRUE;
}

static gboolean work(Watcher *watcher, GError **error)
{
    WfCall *call = watcher->call;
    gboolean import_is_due = g_get_monotonic_time() >= watcher->import_at;
    if (!import_is_due && !watcher->mail_has_come)
        return TRUE;
    /* `compact` and `restore` replace the store's files. */
    if (!wf_mailbox_is_current(call->mailbox) && !wf_call_prepare(call, WF_NEEDS_CHANGE, error))
        return FALSE;
    if (!wf_source_refresh(watcher->source, error))
        return FALSE;
    /* New mail does not wait for an import, unless it might be meant for a folder that has just
     * been renamed or deleted. Each message is judged only once, so it would then stay for good. */
    if (folders_have_changed(watcher))
        return catch_up(watcher, error);
    if (watcher->mail_has_come &&
        !report_filed(watcher, wf_watch_new_mail(call->mailbox, watcher->source, error)))
        return FALSE;
    return !import_is_due || catch_up(watcher, error);
}

/* Trying a refused password again and again would get the account locked. */
static gboolean needs_the_user(const GError *error)
{
    static const WfError kinds[] = {WF_ERROR_USAGE, WF_ERROR_NO_USER, WF_ERROR_CONFIG,
                                    WF_ERROR_PERMISSION, WF_ERROR_DAMAGED};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_error_matches(error, WF_ERROR, (int)kinds[i]))
            return TRUE;
    return FALSE;
}

static gboolean keep_watching(Watcher *watcher, GError **error)
{
    while (!wf_stop_wait(watcher->retry)) {
        g_autoptr(GError) problem = NULL;
        gboolean worked = work(watcher, &problem);
        if (!wf_flush_output(error))
            return FALSE;
        if (worked && wait_for_change(watcher, &problem)) {
            if (watcher->retry)
                wf_warn("%s is being watched again", wf_source_path(watcher->source));
            watcher->retry = 0;
            continue;
        }
        if (!watcher->call->mailbox || needs_the_user(problem)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return FALSE;
        }
        if (!watcher->retry)
            wf_warn("%s; it will keep trying", problem->message);
        watcher->retry =
            CLAMP(2 * watcher->retry, RETRY_FIRST_MILLISECONDS, RETRY_MOST_MILLISECONDS);
        watcher->import_at = 0;
        watcher->mail_has_come = FALSE;
    }
    return TRUE;
}

static gboolean say_what_happens(const Watcher *watcher, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(watcher->call->mailbox, error);
    if (!status || watcher->call->json)
        return status != NULL;
    const char *what = status->once_read ? "Mail is filed a day after you have read it."
                                         : "New mail is filed as it arrives.";
    wf_say("Watching %s. %s", wf_source_path(watcher->source),
           status->filing ? what
                          : "Filing is off, so it only learns. To start: whyfolder filing on");
    return wf_flush_output(error);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfMailAccess) access =
        wf_mail_access_new(call, call->count ? WF_NEEDS_ENROL : WF_NEEDS_CHANGE, error);
    if (!access)
        return FALSE;
    /* A second watcher is refused before it asks for a password, unless the store is yet to be
     * made. */
    g_autoptr(WfWatchLock) lock = NULL;
    if (wf_mailbox_is_enrolled(call->mailbox) && !(lock = wf_watch_lock(call->mailbox, error)))
        return FALSE;
    g_autoptr(GHashTable) warned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Watcher watcher = {.call = call, .warned = warned, .folders = folders};
    watcher.source = wf_mail_access_open(access, call->args[0], error);
    if (!watcher.source || !wf_source_refresh(watcher.source, error) ||
        !wf_watch_check(watcher.source, error))
        return FALSE;
    watcher.stop_fd = wf_stop_on_signal(error);
    return watcher.stop_fd >= 0 &&
           (wf_watch_knows(call->mailbox, watcher.source) || import(&watcher, error)) &&
           (lock || (lock = wf_watch_lock(call->mailbox, error))) &&
           wf_watch_begin(call->mailbox, watcher.source, error) &&
           say_what_happens(&watcher, error) && keep_watching(&watcher, error);
}

const WfCommand wf_command_watch = {
    .name = "watch",
    .arguments = "[MAILBOX]",
    .summary = "Keep learning from your moves, and file new mail as it comes",
    .details = "A MAILBOX is a Maildir or an IMAP account; without one, it is the one that was\n"
               "last imported. It runs until it is stopped, and moves mail only once filing is\n"
               "on. Mail that was in the inbox before is left for \"whyfolder sort\". To keep it\n"
               "running: systemctl --user enable --now whyfolder-watch",
    .example = "whyfolder watch ~/Maildir\n"
               "whyfolder watch imaps://bo@mail.example.org",
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run,
};
