#include "learner/sort.h"
#include "tools/commands.h"
#include "tools/output.h"

static gboolean move;

static void print_json(const WfSortedMessage *message)
{
    wf_print_json(json_pack("{so so so so so so so}", "file", wf_json_text(message->path), "from",
                            wf_json_text(message->from), "subject", wf_json_text(message->subject),
                            "folder", wf_json_text(message->folder), "reason",
                            wf_json_text(message->reason), "stays", wf_json_text(message->stays),
                            "moved_to", wf_json_text(message->new_path)));
}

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
}

static gboolean run(WfCall *call, GError **error)
{
    if (!wf_call_prepare(call, move ? WF_NEEDS_CHANGE : WF_NEEDS_READ, error))
        return FALSE;
    g_autoptr(WfSource) source = wf_source_open(call->args[0], error);
    g_autoptr(WfSortReport) sorted =
        source ? wf_sort(call->mailbox, source, move, wf_progress, error) : NULL;
    if (!sorted)
        return FALSE;
    wf_warn_problems(sorted->problems, G_MAXUINT);
    for (guint i = 0; call->json && i < sorted->messages->len; i++)
        print_json(g_ptr_array_index(sorted->messages, i));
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
    .arguments = "MAILDIR",
    .summary = "Show what it would move out of the inbox, or move it",
    .details = "It moves files only with --move, and only into folders that exist. Flags are\n"
               "kept, and mbsync carries the moves to the server. To reverse it: whyfolder undo",
    .example = "whyfolder sort ~/Maildir\n"
               "whyfolder sort --move ~/Maildir",
    .options = options,
    .least = 1,
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run,
};
