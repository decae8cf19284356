/* `moves` and `compact`. */
#include "learner/moves.h"
#include "learner/users.h"
#include "tools/commands.h"
#include "tools/output.h"

static gboolean run_moves(WfCall *call, GError **error)
{
    guint taught;
    if (!wf_moves_learn(call->mailbox, &taught, error))
        return FALSE;
    if (call->json)
        wf_print_json(json_pack("{si}", "learned", (int)taught));
    else
        wf_say("Learned from %u move%s.", taught, wf_plural(taught));
    return TRUE;
}

const WfCommand wf_command_moves = {
    .name = "moves",
    .summary = "Learn the moves made by IMAP that are still waiting",
    .details = "On a server this runs by itself, a moment after you move mail.",
    .example = "whyfolder --user bo@example.org moves",
    .json = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_moves,
};

static gboolean run_compact(WfCall *call, GError **error)
{
    WfCompacted compacted;
    if (!wf_compact(call->mailbox, &compacted, error))
        return FALSE;
    g_autofree char *before = g_format_size(compacted.before);
    g_autofree char *after = g_format_size(compacted.after);
    const char *name = wf_mailbox_name(call->mailbox);
    if (call->json)
        wf_print_json(json_pack("{ss sI sI}", "mailbox", name, "bytes_before",
                                (json_int_t)compacted.before, "bytes",
                                (json_int_t)compacted.after));
    else
        wf_say("%s: compacted from %s to %s.", name, before, after);
    return TRUE;
}

const WfCommand wf_command_compact = {
    .name = "compact",
    .summary = "Shrink the store, and wipe out what was forgotten",
    .details = "Until then, the words of a forgotten message may linger in unused parts of the\n"
               "file. It is safe while mail is being delivered.",
    .example = "whyfolder compact",
    .json = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run_compact,
};
