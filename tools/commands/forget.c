#include "learner/feedback.h"
#include "tools/commands.h"
#include "tools/input.h"
#include "tools/output.h"

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) digests = wf_input_messages(call->mailbox, call->args, error);
    if (!digests)
        return FALSE;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < digests->len; i++)
        g_array_append_val(ids, ((WfDigest *)g_ptr_array_index(digests, i))->id);

    guint known;
    if (!wf_forget(call->mailbox, ids, &known, call->preview, error))
        return FALSE;
    if (call->preview)
        return TRUE;
    guint unknown = ids->len - known;
    if (call->json)
        wf_print_json(json_pack("{si si}", "forgotten", (int)known, "unknown", (int)unknown));
    if (!call->json && known)
        wf_say("Forgot %u message%s.", known, wf_plural(known));
    if (!call->json && unknown)
        wf_say("Nothing was kept of %u message%s, and import will keep nothing.", unknown,
               wf_plural(unknown));
    return TRUE;
}

const WfCommand wf_command_forget = {
    .name = "forget",
    .arguments = "[FILE|ID...]",
    .summary = "Drop all that was kept of messages, for good",
    .details = "This cannot be undone, and import will not learn them again. With no FILE it\n"
               "reads standard input. The messages themselves stay where they are. An ID is a\n"
               "Message-ID, or the id that \"whyfolder recent\" shows.",
    .example = "whyfolder forget private.eml",
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run,
};
