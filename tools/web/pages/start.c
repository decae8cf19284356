/* The first day: folders that are proposed for the inbox, and the form that accepts one. */
#include "tools/report/proposals.h"
#include "tools/web/change.h"
#include "tools/web/mail.h"
#include "tools/web/pages.h"
#include "tools/web/view.h"

/* The name of the sender's checkbox. */
static char *box_of(const WfProposedSender *sender)
{
    return g_strconcat("take:", sender->address, NULL);
}

/* A form that was refused shows again what was typed and ticked in it. */
static json_t *view_group(const WfRequest *request, const WfProposal *proposal, guint number)
{
    const json_t *typed = json_object_get(json_object_get(request->data, "typed"), "group");
    gboolean refused =
        g_strcmp0(json_string_value(json_object_get(typed, "group")), proposal->folder) == 0;
    json_t *view = wf_report_proposal(proposal);
    json_object_update_new(view, json_pack("{si sb sb}", "number", (int)number, "refused", refused,
                                           "several", proposal->senders->len > 1));
    json_t *senders = json_object_get(view, "senders");
    json_object_set_new(view, "sender_count", json_integer(proposal->senders->len));
    for (guint i = 0; refused && i < proposal->senders->len; i++) {
        g_autofree char *box = box_of(proposal->senders->pdata[i]);
        json_object_set_new(json_array_get(senders, i), "unticked",
                            json_boolean(!json_object_get(typed, box)));
    }
    return view;
}

gboolean wf_page_start(WfRequest *request, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, error);
    g_autoptr(WfProposals) proposals = status ? wf_proposals(request->mailbox, error) : NULL;
    if (!proposals)
        return FALSE;
    wf_mail_catch_up(request);
    json_t *groups = json_array();
    for (guint i = 0; i < proposals->groups->len; i++)
        json_array_append_new(groups, view_group(request, proposals->groups->pdata[i], i + 1));
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_proposals_remarks(remarks, proposals);
    wf_request_set_all(request,
                       json_pack("{ss so so sb so}", "title", "Proposed folders", "groups", groups,
                                 "overview", wf_json_remarks(remarks), "filing", proposals->filing,
                                 "folder_names", wf_view_folder_names(status)));
    return wf_request_render(request, "start");
}

gboolean wf_start_is_due(WfRequest *request)
{
    guint last = 0;
    if (!wf_change_find_last(request->mailbox, &last, NULL) || last > 0)
        return FALSE;
    g_autoptr(WfMailboxStatus) status = wf_status(request->mailbox, NULL);
    if (!status || status->filing)
        return FALSE;
    guint sorted = 0;
    for (guint i = 1; i < status->folders->len; i++)
        sorted += g_array_index(status->folders, WfFolderStatus, i).examples;
    g_autoptr(WfProposals) proposals =
        sorted < status->least_examples ? wf_proposals(request->mailbox, NULL) : NULL;
    return proposals && proposals->groups->len > 0;
}

/* A sender who has joined the group since the page was shown is left for another time. */
static gboolean choose_senders(WfProposal *proposal, const GArray *form, gboolean accepts,
                               GError **error)
{
    g_auto(GStrv) shown = wf_form_all(form, "shown");
    for (guint i = 0; i < proposal->senders->len; i++) {
        WfProposedSender *sender = proposal->senders->pdata[i];
        g_autofree char *box = box_of(sender);
        if (!g_strv_contains((const char **)shown, sender->address))
            sender->choice = WF_SENDER_UNDECIDED;
        else if (!accepts || !wf_form_find(form, box))
            sender->choice = WF_SENDER_DROPPED;
    }
    return !accepts || wf_proposal_messages(proposal) > 0 ||
           wf_fail(error, WF_ERROR_USAGE, "tick at least one sender");
}

static gboolean settle_group(WfChange *change, GError **error)
{
    gboolean accepts = change->variant;
    g_autoptr(WfProposals) proposals = wf_proposals(change->mailbox, error);
    WfProposal *proposal =
        proposals ? wf_proposals_find(proposals, wf_form_get(change->form, "group"), error) : NULL;
    if (!proposal)
        return FALSE;
    change->field = "folder";
    if (!choose_senders(proposal, change->form, accepts, error) ||
        (accepts && !wf_proposal_rename(proposal, wf_form_get(change->form, "folder"), error)))
        return FALSE;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    g_ptr_array_add(chosen, proposal);
    WfSource *source = wf_mail_open(change->request, error);
    g_autoptr(WfRefiled) refiled = source
                                       ? wf_proposals_accept(change->mailbox, source, proposals,
                                                             chosen, WF_CHANGE_ORIGIN, NULL, error)
                                       : NULL;
    if (!refiled)
        return FALSE;
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_accepted_remarks(remarks, proposals, chosen, refiled, FALSE);
    wf_change_say_remarks(change, remarks);
    return TRUE;
}

/* These have no preview, since the page already shows what they will do. */
const WfFormAction wf_start_actions[] = {
    {"group-accept", settle_group, NULL, TRUE, TRUE},
    {"group-decline", settle_group, NULL, FALSE, TRUE},
    {0},
};
