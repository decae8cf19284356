#include "learner/message.h"
#include "learner/source.h"
#include "tools/commands.h"
#include "tools/delivery.h"

#include <stdio.h>
#include <unistd.h>

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GBytes) message = wf_message_load(NULL, NULL, error);
    g_autoptr(WfSource) source = message ? wf_source_open(call->args[0], error) : NULL;
    if (!source)
        return FALSE;
    g_autoptr(WfStamp) stamp = wf_delivery_judge(call, geteuid(), message);
    if (!stamp || stamp->status != WF_STATUS_FILE)
        return TRUE;
    const WfSourceFolder *folder = wf_source_find(source, stamp->folder);
    g_autofree char *path = folder ? wf_source_delivery_path(source, folder) : NULL;
    if (path)
        puts(path);
    return TRUE;
}

const WfCommand wf_command_where = {
    .name = "where",
    .arguments = "MAILBOX",
    .summary = "Print the path of the folder to deliver a message to",
    .details = "For procmail and maildrop. Reads the message from standard input. It prints\n"
               "nothing if the message stays in the inbox, filing is off, or MAILBOX has no such\n"
               "folder. A Maildir's path ends in a slash.",
    .example = "whyfolder where ~/Maildir <message.eml",
    .least = 1,
    .most = 1,
    .run = run,
};
