#include "learner/feedback.h"
#include "tools/commands.h"
#include "tools/output.h"

static gboolean run(WfCall *call, GError **error)
{
    const char *word = call->args[0];
    char **folders = call->args + 1;
    gboolean on = g_ascii_strcasecmp(word, "on") == 0;
    if (!on && g_ascii_strcasecmp(word, "off") != 0)
        return wf_fail(error, WF_ERROR_USAGE, "\"%s\" is neither on nor off", word);

    if (*folders ? !wf_set_folder_filing(call->mailbox, folders, on, call->preview, error)
                 : !wf_set_option(call->mailbox, "filing", word, call->preview, error))
        return FALSE;
    if (call->preview)
        return TRUE;
    if (call->json) {
        wf_print_json(json_pack("{sb so}", "filing", on, "folders", wf_json_texts(folders)));
        return TRUE;
    }
    if (!*folders)
        wf_say("%s", on ? "Filing is on: mail goes to its folder when whyfolder is sure."
                        : "Filing is off: all mail stays in the inbox, with a suggestion.");
    for (char **folder = folders; *folder; folder++)
        wf_say(on ? "Mail may be filed into %s." : "Nothing will be filed into %s.", *folder);
    return TRUE;
}

const WfCommand wf_command_filing = {
    .name = "filing",
    .arguments = "on|off [FOLDER...]",
    .summary = "Let delivery move mail, or stop it",
    .details = "Filing starts off, and only you turn it on. With folders, it switches just\n"
               "those: off for one that you would rather fill by hand, on for one that was left\n"
               "out.",
    .example = "whyfolder filing on\nwhyfolder filing off Family",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_CHANGE,
    .run = run,
};
