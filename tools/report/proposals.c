#include "tools/report/proposals.h"

#include "tools/report/refiled.h"
#include "tools/report/status.h"

/* A sentence names so many senders, and counts the rest. */
#define SENDERS_NAMED 3

static const char *const kinds[WF_PROPOSAL_KINDS] = {
    [WF_PROPOSAL_LISTS] = "lists",
    [WF_PROPOSAL_NEWSLETTERS] = "newsletters",
    [WF_PROPOSAL_RECEIPTS] = "receipts",
    [WF_PROPOSAL_NOTIFICATIONS] = "notifications",
};

/* NULL if no sender has that choice. */
static char *name_senders(const WfProposal *proposal, WfSenderChoice choice)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    guint more = 0;
    for (guint i = 0; i < proposal->senders->len; i++) {
        const WfProposedSender *sender = proposal->senders->pdata[i];
        if (sender->choice != choice)
            continue;
        if (names->len >= SENDERS_NAMED)
            more++;
        else
            g_ptr_array_add(names, sender->is_list ? g_strconcat("the list ", sender->name, NULL)
                                                   : g_strdup(sender->address));
    }
    if (more)
        g_ptr_array_add(names, g_strdup_printf("%u other%s", more, wf_plural(more)));
    return names->len > 0 ? wf_join_with_and(names) : NULL;
}

char *wf_proposal_text(const WfProposal *proposal)
{
    g_autofree char *senders = name_senders(proposal, WF_SENDER_TAKEN);
    return senders ? g_strdup_printf("Mail from %s goes to %s, unless it is urgent.", senders,
                                     proposal->folder)
                   : g_strdup_printf("No mail goes to %s.", proposal->folder);
}

static json_t *report_sender(const WfProposedSender *sender)
{
    return json_pack("{so so sb si si so}", "address", wf_json_text(sender->address), "name",
                     wf_json_text(sender->name), "list", sender->is_list, "messages",
                     (int)sender->ids->len, "urgent", (int)sender->urgent, "condition",
                     wf_json_text(sender->condition));
}

static json_t *report_typical(const WfTypicalMessage *message)
{
    return json_pack("{so so so sI}", "id", wf_json_take(wf_id_to_hex(&message->id)), "sender",
                     wf_json_text(message->sender), "subject", wf_json_text(message->subject),
                     "arrived", (json_int_t)message->arrived);
}

json_t *wf_report_proposal(const WfProposal *proposal)
{
    json_t *rules = json_array();
    json_t *senders = json_array();
    json_t *typical = json_array();
    guint urgent = 0;
    for (guint i = 0; i < proposal->senders->len; i++) {
        const WfProposedSender *sender = proposal->senders->pdata[i];
        if (sender->choice != WF_SENDER_TAKEN)
            continue;
        json_array_append_new(rules, wf_json_texts(sender->terms));
        json_array_append_new(senders, report_sender(sender));
        urgent += sender->urgent;
    }
    for (guint i = 0; i < proposal->typical->len; i++)
        json_array_append_new(typical, report_typical(proposal->typical->pdata[i]));
    return json_pack("{so sb ss si si so so so so}", "folder", wf_json_text(proposal->folder),
                     "exists", proposal->exists, "kind", kinds[proposal->kind], "messages",
                     (int)wf_proposal_messages(proposal), "urgent", (int)urgent, "rules", rules,
                     "senders", senders, "typical", typical, "text",
                     wf_json_take(wf_proposal_text(proposal)));
}

void wf_proposals_remarks(WfRemarks *remarks, const WfProposals *proposals)
{
    guint count = proposals->groups->len;
    guint covered = 0;
    for (guint i = 0; i < count; i++)
        covered += wf_proposal_messages(proposals->groups->pdata[i]);
    if (proposals->inbox == 0)
        wf_remark(remarks, "\"whyfolder import MAILBOX\" reads it",
                  "whyfolder knows of no mail in your inbox.");
    else if (count == 0)
        wf_remark(
            remarks, NULL,
            "There is no folder to propose for the %u message%s in your inbox. Only lists and "
            "automatic mail that have no rule yet are grouped.",
            proposals->inbox, wf_plural(proposals->inbox));
    else
        wf_remark(
            remarks, NULL,
            "Of the %u messages in your inbox, %u came from lists and programs. %s would take "
            "%u of them. Mail from people and urgent mail stay where they are.",
            proposals->inbox, proposals->automatic, count == 1 ? "This folder" : "These folders",
            covered);
}

void wf_accepted_remarks(WfRemarks *remarks, const WfProposals *proposals, const GPtrArray *chosen,
                         const WfRefiled *refiled, gboolean dry_run)
{
    gboolean files = FALSE;
    wf_refiled_remarks(remarks, refiled, dry_run);
    for (guint i = 0; i < chosen->len; i++) {
        const WfProposal *proposal = chosen->pdata[i];
        g_autofree char *taken = name_senders(proposal, WF_SENDER_TAKEN);
        g_autofree char *dropped = name_senders(proposal, WF_SENDER_DROPPED);
        if (taken)
            wf_remark(remarks, NULL, "New mail from %s %s to %s, unless it is urgent.", taken,
                      dry_run ? "would go" : "goes", proposal->folder);
        if (dropped)
            wf_remark(remarks, NULL, "The mail from %s %s in the inbox.", dropped,
                      dry_run ? "would stay" : "stays");
        files |= taken != NULL;
    }
    if (files && !proposals->filing)
        wf_remark(remarks, NULL, "Filing %s switched on, for all your folders.",
                  dry_run ? "would be" : "is now");
    if (files && !proposals->filing && proposals->needs_watch)
        wf_remark(remarks, NULL, WF_NEEDS_WATCH_TEXT);
}
