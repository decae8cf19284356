#include "learner/status.h"
#include "tools/commands.h"
#include "tools/output.h"

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(call->mailbox, error);
    for (guint i = 0; status && i < status->folders->len; i++)
        wf_say("%s", g_array_index(status->folders, WfFolderStatus, i).name);
    return status != NULL;
}

const WfCommand wf_command_folders = {
    .name = "folders",
    .summary = "List the folders that it knows, one a line",
    .example = "whyfolder folders",
    .needs = WF_NEEDS_READ,
    .run = run,
};
