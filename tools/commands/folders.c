#include "learner/status.h"
#include "tools/commands.h"
#include "tools/mail-access.h"
#include "tools/output.h"
#include "tools/report/proposals.h"
#include "tools/report/refiled.h"

#define ORIGIN "the command line"

/* So many of a group's senders are listed without --all. */
#define SENDERS_SHOWN 8

static gboolean all;
static char *new_name;
static char **without;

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

static void print_proposal(const WfProposal *proposal)
{
    g_autofree char *text = wf_proposal_text(proposal);
    guint senders = proposal->senders->len;
    guint shown = all ? senders : MIN(senders, SENDERS_SHOWN);
    wf_say("%s", "");
    wf_say("%s: %u messages, %s", proposal->folder, wf_proposal_messages(proposal),
           proposal->exists ? "into the folder that you have" : "into a new folder");
    wf_say_wrapped("  ", "%s", text);
    for (guint i = 0; i < proposal->typical->len; i++) {
        const WfTypicalMessage *message = proposal->typical->pdata[i];
        wf_say("    \"%s\" from %s", message->subject, message->sender);
    }
    for (guint i = 0; senders > 1 && i < shown; i++) {
        const WfProposedSender *sender = proposal->senders->pdata[i];
        wf_say("  %5u  %s (%s)", sender->ids->len, sender->address, sender->name);
    }
    if (shown < senders)
        wf_say("         and %u more, which --all shows", senders - shown);
}

static gboolean run_suggest(WfCall *call, GError **error)
{
    g_autoptr(WfProposals) proposals = wf_proposals(call->mailbox, error);
    if (!proposals)
        return FALSE;
    const GPtrArray *groups = proposals->groups;
    if (call->json) {
        for (guint i = 0; i < groups->len; i++)
            wf_print_json(wf_report_proposal(groups->pdata[i]));
        return TRUE;
    }
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_proposals_remarks(remarks, proposals);
    wf_say_remarks("", remarks);
    for (guint i = 0; i < groups->len; i++)
        print_proposal(groups->pdata[i]);
    if (groups->len > 0) {
        wf_say("%s", "");
        wf_say("To accept one: whyfolder folders accept FOLDER [--as NAME] [--without SENDER]");
        wf_say("To accept all: whyfolder folders accept --all");
    }
    return TRUE;
}

static const GOptionEntry suggest_options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "List every sender of each folder", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_folders_suggest = {
    .name = "folders suggest",
    .summary = "Propose folders for the lists and automatic mail in the inbox",
    .details = "It goes by the last import, and changes nothing. Mail from people is left alone.",
    .example = "whyfolder folders suggest",
    .options = suggest_options,
    .json = TRUE,
    .needs = WF_NEEDS_READ,
    .run = run_suggest,
};

/* A new array of the WfProposal that the command line names, changed as it says. */
static GPtrArray *choose(const WfProposals *proposals, char **names, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (all)
        g_ptr_array_extend(chosen, proposals->groups, NULL, NULL);
    for (; *names; names++) {
        WfProposal *proposal = wf_proposals_find(proposals, *names, error);
        if (!proposal)
            return NULL;
        if (!g_ptr_array_find(chosen, proposal, NULL))
            g_ptr_array_add(chosen, proposal);
    }
    for (char **sender = without; sender && *sender; sender++) {
        gboolean found = FALSE;
        for (guint i = 0; i < chosen->len; i++)
            found |= wf_proposal_choose(chosen->pdata[i], *sender, WF_SENDER_DROPPED);
        if (!found) {
            wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder folders suggest --all\" lists them",
                         "%s is not among the senders of what you accept", *sender);
            return NULL;
        }
    }
    for (guint i = 0; new_name && i < chosen->len; i++)
        if (!wf_proposal_rename(chosen->pdata[i], new_name, error))
            return NULL;
    return g_steal_pointer(&chosen);
}

static void print_accepted(const WfCall *call, const WfProposals *proposals,
                           const GPtrArray *chosen, const WfRefiled *refiled)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_accepted_remarks(remarks, proposals, chosen, refiled, call->preview != NULL);
    if (chosen->len == 0)
        wf_proposals_remarks(remarks, proposals);
    if (!call->json) {
        wf_say_remarks("", remarks);
        return;
    }
    json_t *accepted = json_array();
    for (guint i = 0; i < chosen->len; i++)
        json_array_append_new(accepted, wf_report_proposal(chosen->pdata[i]));
    wf_print_json(json_pack("{so so so}", "accepted", accepted, "mail", wf_report_refiled(refiled),
                            "remarks", wf_json_remarks(remarks)));
}

static gboolean run_accept(WfCall *call, GError **error)
{
    if (all == (call->count > 0))
        return wf_fail(error, WF_ERROR_USAGE, "name the folders to accept, or else give --all");
    g_autoptr(WfMailAccess) access = wf_mail_access_new(call, WF_NEEDS_CHANGE, error);
    g_autoptr(WfProposals) proposals = access ? wf_proposals(call->mailbox, error) : NULL;
    g_autoptr(GPtrArray) chosen = proposals ? choose(proposals, call->args, error) : NULL;
    WfSource *source = chosen ? wf_mail_access_open(access, NULL, error) : NULL;
    /* The usual preview would count each message that leaves the inbox as a mistake. */
    g_auto(WfPreview) unshown = {0};
    g_autoptr(WfRefiled) refiled =
        source ? wf_proposals_accept(call->mailbox, source, proposals, chosen, ORIGIN,
                                     call->preview ? &unshown : NULL, error)
               : NULL;
    if (!refiled)
        return FALSE;
    print_accepted(call, proposals, chosen, refiled);
    return refiled->failed == 0 || wf_fail(error, WF_ERROR_IO, "%u message%s could not be moved",
                                           refiled->failed, wf_plural(refiled->failed));
}

static const GOptionEntry accept_options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Accept every proposed folder", NULL},
    {"as", 0, 0, G_OPTION_ARG_FILENAME, &new_name, "Use this folder instead", "NAME"},
    {"without", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &without,
     "Leave this sender or list in the inbox", "SENDER"},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_folders_accept = {
    .name = "folders accept",
    .arguments = "[FOLDER...]",
    .summary = "Create proposed folders, move their mail, and file it from now on",
    .details = "Each FOLDER is one that \"folders suggest\" proposes. It adds a rule for each\n"
               "sender and switches filing on. To reverse it all: whyfolder undo",
    .example = "whyfolder folders accept --all --dry-run\n"
               "whyfolder folders accept Receipts --as Bills --without shop@example.com",
    .options = accept_options,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .dry_run = TRUE,
    .needs = WF_NEEDS_NOTHING,
    .run = run_accept,
};
