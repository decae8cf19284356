#include "learner/proposals.h"

#include "learner/core/targets.h"
#include "learner/core/user-rules.h"
#include "learner/draft.h"
#include "learner/import.h"
#include "learner/mail/dmarc.h"
#include "learner/ops/proposals/names.h"
#include "learner/ops/rule-info.h"

/* One message is no reason for a rule, and a folder needs a few. */
#define SENDER_MESSAGES_LEAST 2
#define GROUP_MESSAGES_LEAST 3

/* More than this is no overview. What is left out is proposed once others have been accepted. */
#define GROUPS_MOST 10
#define SENDERS_MOST 100

/* The heaviest few senders get a folder of their own, if they have written so many messages and
 * this share of all automatic mail. Mail that is filed already counts too, so that accepting one
 * group does not rearrange the others. */
#define OWN_FOLDERS_MOST 6
#define OWN_FOLDER_MESSAGES 20
#define OWN_FOLDER_SHARE 0.08

/* A sender is left out if the user has chosen the inbox for this share of their mail there. */
#define KEPT_SHARE 0.2

#define TYPICAL_MESSAGES 3

/* So many messages are tried for each typical one, to find a subject that is not shown yet. */
#define TYPICAL_TRIES 10

static void free_sender(WfProposedSender *sender)
{
    g_free(sender->address);
    g_free(sender->name);
    g_strfreev(sender->terms);
    g_free(sender->condition);
    g_array_unref(sender->ids);
    g_free(sender);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfProposedSender, free_sender)

static void free_typical(void *data)
{
    WfTypicalMessage *message = data;
    g_free(message->sender);
    g_free(message->subject);
    g_free(message);
}

WfProposal *wf_proposal_new(const char *folder, WfProposalKind kind)
{
    WfProposal *proposal = g_new(WfProposal, 1);
    *proposal = (WfProposal){g_strdup(folder), FALSE, kind,
                             g_ptr_array_new_with_free_func((GDestroyNotify)free_sender),
                             g_ptr_array_new_with_free_func(free_typical)};
    return proposal;
}

static void free_proposal(void *data)
{
    WfProposal *proposal = data;
    g_free(proposal->folder);
    g_ptr_array_unref(proposal->senders);
    g_ptr_array_unref(proposal->typical);
    g_free(proposal);
}

void wf_proposals_free(WfProposals *proposals)
{
    if (proposals)
        g_ptr_array_unref(proposals->groups);
    g_free(proposals);
}

guint wf_proposal_messages(const WfProposal *proposal)
{
    guint count = 0;
    for (guint i = 0; i < proposal->senders->len; i++) {
        const WfProposedSender *sender = proposal->senders->pdata[i];
        count += sender->choice == WF_SENDER_TAKEN ? sender->ids->len : 0;
    }
    return count;
}

static GPtrArray *draft_terms(WfSnapshot *snapshot, const WfBulkSender *sender)
{
    g_autofree char *quoted = wf_term_quote(sender->address);
    g_autofree char *source =
        g_strconcat(sender->kind == WF_PROPOSAL_LISTS ? "list:" : "from:", quoted, NULL);
    char *plain[] = {source, WF_TERM_NOT_URGENT, NULL};
    char *marked[] = {source, "is:automatic", WF_TERM_NOT_URGENT, NULL};
    g_autoptr(GPtrArray) terms =
        wf_user_rules_parse(snapshot, sender->needs_mark ? marked : plain, NULL);
    /* An odd address or id may be read as mere words, which other senders' mail can have too. */
    WfPlainKind kind = terms ? wf_term_plain(terms->pdata[0]).kind : WF_PLAIN_NONE;
    return kind == WF_PLAIN_LIST || kind == WF_PLAIN_SENDER ? g_steal_pointer(&terms) : NULL;
}

static gboolean has_rule(WfSnapshot *snapshot, const WfDocument *document)
{
    const GArray *rules = wf_snapshot_user_rules(snapshot)->rules;
    for (guint i = 0; i < rules->len; i++)
        if (wf_rule_matches(&g_array_index(rules, WfRule, i), document))
            return TRUE;
    return FALSE;
}

/* Counts just the messages that delivery would file by the new rule. */
static void match_waiting(WfSnapshot *snapshot, const GArray *waiting, const WfRule *rule,
                          WfProposedSender *sender)
{
    const WfTerm *urgent = wf_snapshot_user_rules(snapshot)->urgent;
    for (guint i = 0; i < waiting->len; i++) {
        g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &g_array_index(waiting, WfId, i));
        if (!digest || wf_dmarc_failed(snapshot->settings, digest->authentication_results))
            continue;
        g_autoptr(WfDocument) document = wf_snapshot_document(snapshot, digest);
        if (has_rule(snapshot, document))
            continue;
        if (wf_rule_matches(rule, document))
            g_array_append_val(sender->ids, digest->id);
        else
            sender->urgent += urgent && wf_term_match(urgent, document, NULL);
    }
}

/* NULL if too little of its mail is waiting. */
static WfProposedSender *propose_sender(WfSnapshot *snapshot, const WfBulkSender *found)
{
    guint waiting = found->waiting->len;
    if (waiting < SENDER_MESSAGES_LEAST || found->kept >= KEPT_SHARE * (found->kept + waiting))
        return NULL;
    g_autoptr(GPtrArray) terms = draft_terms(snapshot, found);
    if (!terms)
        return NULL;
    WfRule rule = {WF_NO_FOLDER, terms};
    g_autoptr(WfProposedSender) sender = g_new(WfProposedSender, 1);
    *sender = (WfProposedSender){.address = g_strdup(found->address),
                                 .name = wf_bulk_sender_name(found),
                                 .is_list = found->kind == WF_PROPOSAL_LISTS,
                                 .terms = wf_terms_texts(terms),
                                 .condition = wf_rule_describe(&rule),
                                 .ids = g_array_new(FALSE, FALSE, sizeof(WfId))};
    match_waiting(snapshot, found->waiting, &rule, sender);
    return sender->ids->len >= SENDER_MESSAGES_LEAST ? g_steal_pointer(&sender) : NULL;
}

static char *choose_folder(const WfSnapshot *snapshot, const WfBulkSender *sender, gboolean heavy)
{
    const WfFolder *usual = wf_folders_get(snapshot->folders, sender->folder);
    if (usual && wf_target_hold(snapshot->folders, usual) == WF_HOLD_NONE)
        return g_strdup(usual->name);
    g_autofree char *own = wf_folder_for_sender(snapshot, sender);
    if (own && (heavy || !wf_target_is_new(snapshot, own)))
        return g_steal_pointer(&own);
    return wf_folder_for_kind(snapshot, sender->kind);
}

static WfProposal *group_for(WfProposals *proposals, const WfSnapshot *snapshot, const char *folder,
                             WfProposalKind kind)
{
    WfProposal *group = wf_proposals_find(proposals, folder, NULL);
    if (group)
        return group;
    group = wf_proposal_new(folder, kind);
    group->exists = !wf_target_is_new(snapshot, folder);
    g_ptr_array_add(proposals->groups, group);
    return group;
}

static gboolean is_held(const WfSnapshot *snapshot, const char *name)
{
    const WfFolder *folder = wf_folders_find(snapshot->folders, name);
    WfHold hold = folder ? wf_target_hold(snapshot->folders, folder) : WF_HOLD_NONE;
    return hold != WF_HOLD_NONE && hold != WF_HOLD_IDLE && hold != WF_HOLD_DELETED;
}

static void gather(WfProposals *proposals, WfSnapshot *snapshot)
{
    g_autoptr(GPtrArray) found = wf_bulk_senders(snapshot, proposals);
    guint all = 0;
    for (guint i = 0; i < found->len; i++)
        all += ((WfBulkSender *)found->pdata[i])->messages;
    for (guint i = 0; i < found->len; i++) {
        const WfBulkSender *one = found->pdata[i];
        g_autoptr(WfProposedSender) sender = propose_sender(snapshot, one);
        gboolean heavy = i < OWN_FOLDERS_MOST && one->messages >= OWN_FOLDER_MESSAGES &&
                         one->messages >= OWN_FOLDER_SHARE * all;
        g_autofree char *folder = sender ? choose_folder(snapshot, one, heavy) : NULL;
        if (folder && !is_held(snapshot, folder))
            g_ptr_array_add(group_for(proposals, snapshot, folder, one->kind)->senders,
                            g_steal_pointer(&sender));
    }
}

static int compare_senders(const void *a, const void *b)
{
    return (int)(*(WfProposedSender *const *)b)->ids->len -
           (int)(*(WfProposedSender *const *)a)->ids->len;
}

static int compare_groups(const void *a, const void *b)
{
    return (int)wf_proposal_messages(*(WfProposal *const *)b) -
           (int)wf_proposal_messages(*(WfProposal *const *)a);
}

static gboolean is_shown(const WfProposal *group, const char *subject)
{
    for (guint i = 0; i < group->typical->len; i++)
        if (g_str_equal(((WfTypicalMessage *)group->typical->pdata[i])->subject, subject))
            return TRUE;
    return FALSE;
}

static WfDigest *find_unshown(WfTxn *txn, const WfProposal *group, const GArray *ids, guint place)
{
    for (guint i = place; i < MIN(ids->len, place + TYPICAL_TRIES); i++) {
        g_autoptr(WfDigest) digest = wf_digest_get(txn, &g_array_index(ids, WfId, i));
        if (digest && !is_shown(group, digest->subject))
            return g_steal_pointer(&digest);
    }
    return NULL;
}

/* The heaviest senders take turns. Where one gives several, they are spread over its mail. */
static void pick_typical(WfTxn *txn, WfProposal *group)
{
    guint senders = MIN(group->senders->len, TYPICAL_MESSAGES);
    guint turns = (TYPICAL_MESSAGES + senders - 1) / senders;
    for (guint i = 0; i < TYPICAL_MESSAGES; i++) {
        const WfProposedSender *sender = group->senders->pdata[i % senders];
        guint place = i / senders * sender->ids->len / turns;
        g_autoptr(WfDigest) digest = find_unshown(txn, group, sender->ids, place);
        if (!digest)
            continue;
        WfTypicalMessage *message = g_new(WfTypicalMessage, 1);
        *message = (WfTypicalMessage){
            digest->id, g_strdup(*digest->from_name ? digest->from_name : digest->from),
            g_strdup(digest->subject), digest->arrived};
        g_ptr_array_add(group->typical, message);
    }
}

WfProposals *wf_proposals(WfMailbox *mailbox, GError **error)
{
    gboolean needs_watch = wf_import_last_was_imap(mailbox);
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfProposals) proposals = g_new0(WfProposals, 1);
    GPtrArray *groups = proposals->groups = g_ptr_array_new_with_free_func(free_proposal);
    proposals->filing = snapshot->options.filing;
    proposals->needs_watch = needs_watch;
    gather(proposals, snapshot);
    for (guint i = groups->len; i-- > 0;) {
        WfProposal *group = groups->pdata[i];
        g_ptr_array_sort(group->senders, compare_senders);
        g_ptr_array_set_size(group->senders, (int)MIN(group->senders->len, SENDERS_MOST));
        if (wf_proposal_messages(group) < GROUP_MESSAGES_LEAST)
            g_ptr_array_remove_index(groups, i);
    }
    g_ptr_array_sort(groups, compare_groups);
    g_ptr_array_set_size(groups, (int)MIN(groups->len, GROUPS_MOST));
    for (guint i = 0; i < groups->len; i++)
        pick_typical(snapshot->txn, groups->pdata[i]);
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&proposals) : NULL;
}
