#include "learner/feedback.h"
#include "tools/about.h"
#include "tools/commands.h"
#include "tools/dry-run.h"
#include "tools/input.h"
#include "tools/mail-access.h"
#include "tools/output.h"
#include "tools/report/refiled.h"

#define ORIGIN "the command line"

static gboolean move, create;

static void print_text(const WfLearned *learned)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_learned_remarks(remarks, learned);
    wf_learned_folder_remarks(remarks, learned);
    wf_say_remarks("", remarks);
}

static void print_json(const WfLearned *learned, const WfRefiled *refiled)
{
    json_t *report = wf_report_learned(learned);
    if (refiled)
        json_object_set_new(report, "mail", wf_report_refiled(refiled));
    wf_print_json(report);
}

/* With --move or --create, `refiled` receives what was done to the mail. */
static gboolean learn(WfCall *call, WfMailAccess *access, const GPtrArray *digests,
                      WfLearned *learned, WfRefiled **refiled, GError **error)
{
    if (!access)
        return wf_learn(call->mailbox, call->args[0], digests, ORIGIN, learned, call->preview,
                        error);
    WfRefileFlags flags = (move ? WF_REFILE_MOVE : 0) | (create ? WF_REFILE_CREATE : 0);
    WfSource *source = wf_mail_access_open(access, NULL, error);
    *refiled = source ? wf_learn_and_refile(call->mailbox, source, call->args[0], digests, ORIGIN,
                                            flags, learned, call->preview, error)
                      : NULL;
    /* The mail itself tells better than the store whether the folder exists. */
    if (*refiled)
        learned->new_folder = !create && !g_str_equal(learned->folder, WF_INBOX) &&
                              !wf_source_find(source, learned->folder);
    return *refiled != NULL;
}

static gboolean run(WfCall *call, GError **error)
{
    g_autoptr(WfMailAccess) access = NULL;
    if (move || create ? !(access = wf_mail_access_new(call, WF_NEEDS_ENROL, error))
                       : !wf_call_prepare(call, WF_NEEDS_ENROL, error))
        return FALSE;
    g_autoptr(GPtrArray) digests = wf_input_messages(call->mailbox, call->args + 1, error);
    if (!digests)
        return FALSE;
    /* A script that teaches message after message has no use for the comparison. */
    gboolean compare = digests->len == 1 && !call->json;
    WfFeedback feedback = {WF_FEEDBACK_LEARN, .folder = call->args[0]};
    g_autoptr(WfImpact) impact =
        compare ? wf_impact(call->mailbox, &feedback, digests->pdata[0], error) : NULL;
    g_auto(WfLearned) learned = {0};
    g_autoptr(WfRefiled) refiled = NULL;
    if ((compare && !impact) || !learn(call, access, digests, &learned, &refiled, error))
        return FALSE;
    wf_warn_near(call, learned.folder, learned.near);
    if (call->json && (!call->preview || refiled))
        print_json(&learned, refiled);
    else if (!call->preview)
        print_text(&learned);
    gboolean all_moved = !refiled || wf_say_refiled(call, refiled, error);
    wf_print_impact(call, impact);
    return all_moved;
}

static const GOptionEntry options[] = {
    {"move", 0, 0, G_OPTION_ARG_NONE, &move, "Move the messages there too", NULL},
    {"create", 0, 0, G_OPTION_ARG_NONE, &create, "Create the folder if your mail lacks it", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_learn = {
    .name = "learn",
    .arguments = "FOLDER [FILE|ID...]",
    .summary = "Say that messages belong in a folder",
    .details = "This replaces whatever was learned from them before. INBOX means: leave such\n"
               "mail alone. With no FILE it reads standard input. Only --move moves the mail.\n"
               "An ID is a Message-ID, or the id that \"whyfolder recent\" shows.",
    .example = "whyfolder learn Projects/Apollo message.eml\n"
               "whyfolder learn --move --create Receipts 3f9a2c",
    .options = options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run,
};
