/* `dump` and `restore`. */
#include "learner/dump.h"
#include "tools/commands.h"
#include "tools/output.h"

#include <errno.h>

static gboolean run_dump(WfCall *call, GError **error)
{
    /* A mistyped name must be an error, or its empty dump would pass for a backup. */
    if (!wf_mailbox_is_enrolled(call->mailbox))
        return wf_fail(error, WF_ERROR_NO_USER, "%s is not enrolled in %s",
                       wf_mailbox_name(call->mailbox), call->settings->store);
    return wf_dump(call->mailbox, stdout, error);
}

const WfCommand wf_command_dump = {
    .name = "dump",
    .summary = "Print all that you have taught, as JSON Lines",
    .details = "A dump holds the text of your mail: keep it as private as the mail itself.",
    .example = "(umask 077; whyfolder dump >backup.jsonl)",
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_dump,
};

static gboolean run_restore(WfCall *call, GError **error)
{
    const char *path = call->count && !g_str_equal(call->args[0], "-") ? call->args[0] : NULL;
    FILE *in = path ? fopen(path, "re") : stdin;
    if (!in)
        return wf_fail_errno(error, errno, "cannot read %s", path);
    guint messages;
    gboolean ok = wf_restore(call->mailbox, in, path ? path : "standard input", wf_progress,
                             &messages, error);
    if (path)
        fclose(in);
    if (ok && call->json)
        wf_print_json(json_pack("{si}", "messages", (int)messages));
    else if (ok)
        wf_say("Restored %u message%s.", messages, wf_plural(messages));
    return ok;
}

const WfCommand wf_command_restore = {
    .name = "restore",
    .arguments = "[FILE]",
    .summary = "Replace all that is stored with a dump",
    .details = "With no FILE it reads standard input. Unless the whole dump is sound, nothing\n"
               "changes. This cannot be undone.",
    .example = "whyfolder restore backup.jsonl",
    .most = 1,
    .json = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run_restore,
};
