#include "learner/feedback.h"
#include "learner/status.h"
#include "tools/commands.h"
#include "tools/output.h"

static void list_methods(const WfMailboxStatus *status, gboolean json)
{
    for (guint i = 0; i < status->methods->len; i++) {
        const WfMethodStatus *method = &g_array_index(status->methods, WfMethodStatus, i);
        if (json)
            wf_print_json(json_pack("{sssssb}", "name", method->name, "summary", method->summary,
                                    "chosen", method->chosen));
        else
            wf_say("%c %-8s%s", method->chosen ? '*' : ' ', method->name, method->summary);
    }
}

static void report_choice(const WfMailboxStatus *status)
{
    for (guint i = 0; i < status->methods->len; i++) {
        const WfMethodStatus *method = &g_array_index(status->methods, WfMethodStatus, i);
        if (method->chosen)
            wf_say("The method is now %s, which %s.", method->name, method->summary);
    }
    if (status->judged > 0)
        wf_say("It would have guessed %u of your last %u sorted messages rightly.",
               status->judged_right, status->judged);
}

static gboolean run(WfCall *call, GError **error)
{
    gboolean choosing = call->count > 0;
    if (!wf_call_prepare(call, choosing ? WF_NEEDS_ENROL : WF_NEEDS_READ, error))
        return FALSE;
    if (choosing && !wf_set_option(call->mailbox, "method", call->args[0], call->preview, error))
        return FALSE;
    if (choosing && call->preview)
        return TRUE;
    g_autoptr(WfMailboxStatus) status = wf_status(call->mailbox, error);
    if (!status)
        return FALSE;
    if (choosing && !call->json)
        report_choice(status);
    else
        list_methods(status, call->json);
    return TRUE;
}

const WfCommand wf_command_method = {
    .name = "method",
    .arguments = "[linear|bayes|ripper]",
    .summary = "Show or change the way that your mail is learned",
    .details = "The default, linear, is right most often. Changing it learns your mail afresh;\n"
               "your corrections, keywords and rules all stay.",
    .example = "whyfolder method ripper",
    .most = 1,
    .json = TRUE,
    .dry_run = TRUE,
    .run = run,
};
