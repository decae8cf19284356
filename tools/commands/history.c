/* `history` and `undo`. */
#include "tools/commands.h"
#include "tools/mail-access.h"
#include "tools/output.h"
#include "tools/report/feedback.h"

static void print_text(const char *prefix, const WfHistoryEntry *entry)
{
    if (entry->subject)
        wf_say("%s %s: \"%s\"", prefix, entry->description, entry->subject);
    else
        wf_say("%s %s", prefix, entry->description);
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
    return TRUE;
}

const WfCommand wf_command_history = {
    .name = "history",
    .summary = "List your last changes, newest first",
    .details = "\"whyfolder undo\" reverses the one at the top.",
    .example = "whyfolder history",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_history,
};

static gboolean filing;

static gboolean run_undo(WfCall *call, GError **error)
{
    g_autoptr(WfMailAccess) access = wf_mail_access_new(call, WF_NEEDS_CHANGE, error);
    g_autoptr(WfHistoryEntry) entry = !access  ? NULL
                                      : filing ? wf_undo_filing(call->mailbox, error)
                                               : wf_undo(call->mailbox, 0, error);
    if (entry && call->json)
        wf_print_json(wf_report_history_entry(entry));
    else if (entry)
        print_text("Undone:", entry);
    g_autofree char *moved = entry && !call->json ? wf_history_undo_text(entry, TRUE) : NULL;
    if (moved)
        wf_say("%s", moved);
    if (entry && !filing && !call->json && wf_has_filed_since(call->mailbox, entry->time))
        wf_say("Mail filed since then stays where it is. To move it back: whyfolder undo --filing");
    return entry != NULL;
}

static const GOptionEntry undo_options[] = {
    {"filing", 0, 0, G_OPTION_ARG_NONE, &filing, "Move back what watch or the timer filed last",
     NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_undo = {
    .name = "undo",
    .summary = "Reverse your last change",
    .details = "Run it again to go further back. It does not reverse import, forget or restore.",
    .example = "whyfolder undo\n"
               "whyfolder undo --filing",
    .options = undo_options,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run_undo,
};
