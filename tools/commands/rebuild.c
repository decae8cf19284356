#include "learner/feedback.h"
#include "tools/commands.h"
#include "tools/output.h"

static gboolean run(WfCall *call, GError **error)
{
    guint examples;
    if (!wf_rebuild(call->mailbox, wf_progress, &examples, error))
        return FALSE;
    if (call->json)
        wf_print_json(json_pack("{si}", "examples", (int)examples));
    else
        wf_say("Learned afresh from %u message%s.", examples, wf_plural(examples));
    return TRUE;
}

const WfCommand wf_command_rebuild = {
    .name = "rebuild",
    .summary = "Learn everything afresh from what is stored",
    .details = "It goes through your messages in the order that they arrived. All that you have\n"
               "told whyfolder stays.",
    .example = "whyfolder rebuild",
    .json = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run,
};
