#include "learner/proposals.h"

#include "learner/base/fold.h"
#include "learner/error.h"
#include "learner/ops/proposals/accounts.h"
#include "learner/phrasing.h"

static gboolean is_called(const char *name, const char *typed)
{
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    g_autofree char *one = wf_fold_name(name);
    g_autofree char *other = wf_fold_name(valid);
    return g_str_equal(one, other);
}

WfProposal *wf_proposals_find(const WfProposals *proposals, const char *name, GError **error)
{
    for (guint i = 0; i < proposals->groups->len; i++)
        if (is_called(((WfProposal *)proposals->groups->pdata[i])->folder, name))
            return proposals->groups->pdata[i];
    wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder folders suggest\" shows those that are",
                 "no folder \"%s\" is proposed now", name);
    return NULL;
}

gboolean wf_proposal_choose(WfProposal *proposal, const char *sender, WfSenderChoice choice)
{
    gboolean found = FALSE;
    for (guint i = 0; i < proposal->senders->len; i++) {
        WfProposedSender *one = proposal->senders->pdata[i];
        /* A display name that is an address may be another sender's. */
        if (is_called(one->address, sender) ||
            (!strchr(one->name, '@') && is_called(one->name, sender))) {
            one->choice = choice;
            found = TRUE;
        }
    }
    return found;
}

gboolean wf_proposal_rename(WfProposal *proposal, const char *typed, GError **error)
{
    g_autofree char *name = wf_folder_name_clean(typed, error);
    if (!name)
        return FALSE;
    if (wf_folder_role(name) == WF_ROLE_INBOX || is_called(wf_place(WF_INBOX), name))
        return wf_fail(error, WF_ERROR_USAGE, "this mail lies in the inbox now, so name a folder");
    g_free(proposal->folder);
    proposal->folder = g_steal_pointer(&name);
    return TRUE;
}

static void spell_as_existing(WfProposal *proposal, const WfSource *source)
{
    const GPtrArray *folders = wf_source_folders(source);
    for (guint i = 0; i < folders->len && !wf_source_find(source, proposal->folder); i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (!folder->foreign && is_called(folder->name, proposal->folder)) {
            g_free(proposal->folder);
            proposal->folder = g_strdup(folder->name);
        }
    }
}

static void plan(const WfProposal *proposal, GArray *rules, GArray *moves, GArray *kept)
{
    for (guint i = 0; i < proposal->senders->len; i++) {
        const WfProposedSender *sender = proposal->senders->pdata[i];
        if (sender->choice == WF_SENDER_DROPPED)
            g_array_append_vals(kept, sender->ids->data, sender->ids->len);
        if (sender->choice != WF_SENDER_TAKEN)
            continue;
        WfNewRule rule = {proposal->folder, sender->terms};
        g_array_append_val(rules, rule);
        for (guint m = 0; m < sender->ids->len; m++) {
            WfWantedMove move = {g_array_index(sender->ids, WfId, m), proposal->folder};
            g_array_append_val(moves, move);
        }
    }
}

WfRefiled *wf_proposals_accept(WfMailbox *mailbox, WfSource *source, WfProposals *proposals,
                               GPtrArray *chosen, const char *origin, WfPreview *preview,
                               GError **error)
{
    if (!wf_proposals_fit_accounts(proposals, chosen, mailbox, source, error))
        return NULL;
    g_autoptr(GPtrArray) folders = g_ptr_array_new_null_terminated(chosen->len, NULL, TRUE);
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(WfNewRule));
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(WfWantedMove));
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < chosen->len; i++) {
        WfProposal *proposal = chosen->pdata[i];
        spell_as_existing(proposal, source);
        if (wf_proposal_messages(proposal) > 0)
            g_ptr_array_add(folders, proposal->folder);
        plan(proposal, rules, moves, kept);
    }
    g_autofree char *names = wf_join_with_and(folders);
    g_autofree char *description =
        folders->len > 0 ? g_strconcat("folders accept ", names, NULL)
                         : g_strdup_printf("learn " WF_INBOX ": %u messages", kept->len);
    WfRefiling refiling = {.description = description,
                           .origin = origin,
                           .folders = (char **)folders->pdata,
                           .rules = (const WfNewRule *)rules->data,
                           .rule_count = rules->len,
                           .moves = (const WfWantedMove *)moves->data,
                           .move_count = moves->len,
                           .only_from_inbox = TRUE,
                           .kept = kept,
                           .starts_filing = rules->len > 0};
    return wf_refile(mailbox, source, &refiling, preview, error);
}
