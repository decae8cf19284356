/* `history` and `undo`. */
#include "tools/report/history.h"
#include "tools/commands.h"
#include "tools/mail-access.h"
#include "tools/output.h"
#include "tools/paste.h"

static void print_text(const char *prefix, const WfHistoryEntry *entry)
{
    if (entry->subject)
        wf_say("%s %s: \"%s\"", prefix, entry->description, entry->subject);
    else
        wf_say("%s %s", prefix, entry->description);
}

/* Mail is filed while the user is not looking, so they cannot know what `undo` will take next. */
static void print_next_undo(const WfCall *call, const WfHistoryEntry *latest)
{
    print_text("The next undo would reverse:", latest);
    g_autoptr(GPtrArray) changes = latest->filing ? wf_history(call->mailbox, NULL) : NULL;
    if (!changes || changes->len == 0)
        return;
    g_autofree char *command = wf_paste_command(call, "undo --change", (const char *[]){NULL});
    wf_say("To reverse your own last change (%s) instead:",
           ((WfHistoryEntry *)changes->pdata[0])->description);
    wf_say("  %s", command);
}

static gboolean run_history(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) entries = wf_history(call->mailbox, error);
    if (!entries)
        return FALSE;
    if (entries->len == 0 && !call->json)
        wf_say("You have changed nothing yet.");
    for (guint i = 0; i < entries->len; i++) {
        const WfHistoryEntry *entry = g_ptr_array_index(entries, i);
        g_autofree char *when = wf_time_text(entry->time);
        g_autofree char *prefix = g_strdup_printf("%4u  %s ", entry->number, when);
        if (call->json)
            wf_print_json(wf_report_history_entry(entry));
        else
            print_text(prefix, entry);
        g_autofree char *moves = call->json ? NULL : wf_history_undo_text(entry, FALSE);
        if (moves)
            wf_say("      %s", moves);
    }
    g_autoptr(WfHistoryEntry) latest = call->json ? NULL : wf_latest(call->mailbox);
    if (latest && latest->filing)
        print_next_undo(call, latest);
    return TRUE;
}

const WfCommand wf_command_history = {
    .name = "history",
    .summary = "List your last changes, newest first",
    .details = "\"whyfolder undo\" reverses the one at the top, unless mail has been filed since.",
    .example = "whyfolder history",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_history,
};

static gboolean filing, change;

static void print_undone(const WfCall *call, const WfHistoryEntry *entry)
{
    print_text("Undone:", entry);
    g_autofree char *moved = wf_history_undo_text(entry, TRUE);
    if (moved)
        wf_say("%s", moved);
    g_autoptr(WfHistoryEntry) latest = wf_latest(call->mailbox);
    if (latest && (entry->filing || latest->filing))
        print_next_undo(call, latest);
}

static void print_undone_json(const WfHistoryEntry *entry)
{
    json_t *object = wf_report_history_entry(entry);
    json_object_set_new(object, "moved_back", json_integer(entry->moved_back));
    wf_print_json(object);
}

static gboolean run_undo(WfCall *call, GError **error)
{
    if (filing && change)
        return wf_fail(error, WF_ERROR_USAGE, "choose one of --filing and --change");
    g_autoptr(WfMailAccess) access = wf_mail_access_new(call, WF_NEEDS_CHANGE, error);
    if (!access)
        return FALSE;
    g_autoptr(WfHistoryEntry) entry = filing   ? wf_undo_filing(call->mailbox, 0, error)
                                      : change ? wf_undo(call->mailbox, 0, error)
                                               : wf_undo_latest(call->mailbox, error);
    if (entry && call->json)
        print_undone_json(entry);
    else if (entry)
        print_undone(call, entry);
    return entry != NULL;
}

static const GOptionEntry undo_options[] = {
    {"change", 0, 0, G_OPTION_ARG_NONE, &change, "Only your own last change", NULL},
    {"filing", 0, 0, G_OPTION_ARG_NONE, &filing, "Only the mail that was filed last", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_undo = {
    .name = "undo",
    .summary = "Reverse your last change, or move back the mail filed since",
    .details = "It takes whichever came last: a change of yours, or mail that watch or the timer\n"
               "filed. Run it again to go further back. It does not reverse import, forget or\n"
               "restore.",
    .example = "whyfolder undo\n"
               "whyfolder undo --change",
    .options = undo_options,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run_undo,
};
