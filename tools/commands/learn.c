#include "learner/feedback.h"
#include "tools/about.h"
#include "tools/commands.h"
#include "tools/dry-run.h"
#include "tools/input.h"
#include "tools/output.h"

static void print_text(const WfLearned *learned)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_learned_remarks(remarks, learned);
    wf_learned_folder_remarks(remarks, learned);
    wf_say_remarks("", remarks);
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(GPtrArray) digests = wf_input_messages(call->mailbox, call->args + 1, error);
    if (!digests)
        return FALSE;
    /* A script that teaches message after message has no use for the comparison. */
    gboolean compare = digests->len == 1 && !call->json;
    WfFeedback feedback = {WF_FEEDBACK_LEARN, .folder = call->args[0]};
    g_autoptr(WfImpact) impact =
        compare ? wf_impact(call->mailbox, &feedback, digests->pdata[0], error) : NULL;
    g_auto(WfLearned) learned = {0};
    if ((compare && !impact) || !wf_learn(call->mailbox, call->args[0], digests, "the command line",
                                          &learned, call->preview, error))
        return FALSE;
    wf_warn_near(call, learned.folder, learned.near);
    if (!call->preview && call->json)
        wf_print_json(wf_report_learned(&learned));
    else if (!call->preview)
        print_text(&learned);
    wf_print_impact(call, impact);
    return TRUE;
}

const WfCommand wf_command_learn = {
    .name = "learn",
    .arguments = "FOLDER [FILE|ID...]",
    .summary = "Say that messages belong in a folder",
    .details = "This replaces whatever was learned from them before. INBOX means: leave such\n"
               "mail alone. With no FILE it reads standard input. It does not move the messages.\n"
               "An ID is a Message-ID, or the id that \"whyfolder recent\" shows.",
    .example = "whyfolder learn Projects/Apollo message.eml",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_ENROL,
    .run = run,
};
