#include "learner/sort.h"
#include "tools/commands.h"
#include "tools/mail-access.h"
#include "tools/output.h"
#include "tools/report/sorted.h"

static gboolean move;

static void print_text(const WfSortReport *sorted)
{
    guint moving = 0;
    for (guint i = 0; i < sorted->messages->len; i++) {
        const WfSortedMessage *message = g_ptr_array_index(sorted->messages, i);
        wf_say("%s: \"%s\" from %s", message->folder, message->subject, message->from);
        wf_say("    %s", message->reason);
        if (message->stays)
            wf_say("    It stays in the inbox: %s.", message->stays);
        moving += !message->stays;
    }
    if (sorted->messages->len > 0)
        wf_say("%s", "");
    wf_say("%s %u of the %u message%s in the inbox.%s", move ? "Moved" : "It would move", moving,
           sorted->inbox, wf_plural(sorted->inbox),
           moving == 0 ? ""
           : move      ? " To move them back: whyfolder undo"
                       : " To do so, add --move.");
    if (sorted->waiting)
        wf_say_wrapped("",
                       "%u more must wait, since you chose \"set when read\": mail is filed a day "
                       "after you have read it, unless it is flagged.",
                       sorted->waiting);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfMailAccess) access =
        wf_mail_access_new(call, move ? WF_NEEDS_CHANGE : WF_NEEDS_READ, error);
    WfSource *source =
        access ? wf_mail_access_open(access, call->count ? call->args[0] : NULL, error) : NULL;
    g_autoptr(WfSortReport) sorted =
        source ? wf_sort(call->mailbox, source, move, wf_progress, error) : NULL;
    if (!sorted)
        return FALSE;
    wf_warn_problems(sorted->problems, G_MAXUINT);
    for (guint i = 0; call->json && i < sorted->messages->len; i++)
        wf_print_json(wf_report_sorted(g_ptr_array_index(sorted->messages, i)));
    if (!call->json)
        print_text(sorted);
    return sorted->failed == 0 || wf_fail(error, WF_ERROR_IO, "%u message%s could not be moved",
                                          sorted->failed, wf_plural(sorted->failed));
}

static const GOptionEntry options[] = {
    {"move", 0, 0, G_OPTION_ARG_NONE, &move, "Move the messages", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_sort = {
    .name = "sort",
    .arguments = "[MAILBOX]",
    .summary = "Show what it would move out of the inbox, or move it",
    .details = "Without a MAILBOX it sorts the one that was last imported, which on a server is\n"
               "the user's mail in Dovecot. It moves mail only with --move, and only into\n"
               "folders that exist. Flags are kept. To reverse it: whyfolder undo",
    .example = "whyfolder sort\n"
               "whyfolder sort --move ~/Maildir",
    .options = options,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run,
};
