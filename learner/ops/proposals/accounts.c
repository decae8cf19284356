#include "learner/ops/proposals/accounts.h"

#include "learner/core/mailbox-private.h"
#include "learner/ops/sort/finder.h"

static const char *account_of(const WfSourceFolder *folder)
{
    return folder->account ? folder->account : "";
}

/* A new array of WfSourceFolder, which is empty unless there are accounts side by side. */
static GPtrArray *find_inboxes(const WfSource *source)
{
    const GPtrArray *folders = wf_source_folders(source);
    GPtrArray *inboxes = g_ptr_array_new();
    gboolean has_accounts = FALSE;
    for (guint i = 0; i < folders->len; i++) {
        WfSourceFolder *folder = folders->pdata[i];
        if (folder->role != WF_ROLE_INBOX || folder->foreign)
            continue;
        g_ptr_array_add(inboxes, folder);
        has_accounts |= folder->account != NULL;
    }
    if (!has_accounts)
        g_ptr_array_set_size(inboxes, 0);
    return inboxes;
}

static const char *name_within_account(const GPtrArray *inboxes, const char *name)
{
    gsize longest = 0;
    for (guint i = 0; i < inboxes->len; i++) {
        const char *account = account_of(inboxes->pdata[i]);
        if (g_str_has_prefix(name, account))
            longest = MAX(longest, strlen(account));
    }
    return name + longest;
}

/* A rule has only one folder, so a sender who writes to two accounts counts for the busier one. */
static const char *usual_account(WfFinder *finder, const GPtrArray *inboxes, const GArray *ids)
{
    const WfSourceFolder *usual = inboxes->pdata[0];
    guint most = 0;
    for (guint i = 0; i < inboxes->len; i++) {
        guint count = 0;
        for (guint m = 0; m < ids->len; m++) {
            WfSought sought = {g_array_index(ids, WfId, m), NULL, G_MININT64, G_MAXINT64};
            count += wf_finder_take(finder, inboxes->pdata[i], &sought) != NULL;
        }
        if (count > most) {
            most = count;
            usual = inboxes->pdata[i];
        }
    }
    return account_of(usual);
}

/* Adds to `parts` the group itself, which keeps its heaviest sender, and one for each further
 * account. */
static void split(WfProposal *group, WfFinder *finder, const GPtrArray *inboxes, GPtrArray *parts)
{
    g_autofree char *name = g_strdup(name_within_account(inboxes, group->folder));
    gsize count = 0;
    g_autofree void **senders = g_ptr_array_steal(group->senders, &count);
    for (gsize i = 0; i < count; i++) {
        WfProposedSender *sender = senders[i];
        g_autofree char *folder =
            g_strconcat(usual_account(finder, inboxes, sender->ids), name, NULL);
        if (i == 0) {
            g_free(group->folder);
            group->folder = g_strdup(folder);
            g_ptr_array_add(parts, group);
        }
        guint place = 0;
        while (place < parts->len &&
               !g_str_equal(((WfProposal *)parts->pdata[place])->folder, folder))
            place++;
        if (place == parts->len)
            g_ptr_array_add(parts, wf_proposal_new(folder, group->kind));
        g_ptr_array_add(((WfProposal *)parts->pdata[place])->senders, sender);
    }
}

gboolean wf_proposals_fit_accounts(WfProposals *proposals, GPtrArray *chosen, WfMailbox *mailbox,
                                   const WfSource *source, GError **error)
{
    g_autoptr(GPtrArray) inboxes = find_inboxes(source);
    if (inboxes->len == 0)
        return TRUE;
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return FALSE;
    g_autoptr(WfFinder) finder = wf_finder_new(source, txn);
    for (guint i = 0, count = chosen->len; i < count; i++) {
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        split(chosen->pdata[i], finder, inboxes, parts);
        for (guint p = 0; p < parts->len; p++) {
            WfProposal *part = parts->pdata[p];
            part->exists = wf_source_find(source, part->folder) != NULL;
            if (p > 0) {
                g_ptr_array_add(proposals->groups, part);
                g_ptr_array_add(chosen, part);
            }
        }
    }
    return wf_finder_check(finder, error) && wf_txn_check(txn, error);
}
