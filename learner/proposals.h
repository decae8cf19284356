/* Proposing folders for the lists and the automatic mail in the inbox, and accepting them.
 *
 * A proposal is a group of senders, each with a rule. Proposals are worked out from what the last
 * import found, and are stored nowhere. Mail from people is in none of them. */
#pragma once

#include "learner/refile.h"

typedef enum {
    WF_PROPOSAL_LISTS,
    WF_PROPOSAL_NEWSLETTERS,
    WF_PROPOSAL_RECEIPTS,
    WF_PROPOSAL_NOTIFICATIONS,
    WF_PROPOSAL_KINDS,
} WfProposalKind;

typedef enum {
    WF_SENDER_TAKEN,
    WF_SENDER_DROPPED,   /* the user wants its mail in the inbox, so it is not proposed again */
    WF_SENDER_UNDECIDED, /* accepting the proposal does nothing about it */
} WfSenderChoice;

typedef struct {
    char *address; /* or the list's id */
    char *name;    /* for people: "Corner Shop", or "dev" for dev.lists.example.org */
    gboolean is_list;
    GStrv terms;     /* of its rule */
    char *condition; /* the same in English */
    GArray *ids;     /* the WfId of its messages in the inbox that the rule matches, newest first */
    guint urgent;    /* how many others are urgent, and so stay */
    WfSenderChoice choice; /* for the caller to set */
} WfProposedSender;

typedef struct {
    WfId id;
    char *sender, *subject;
    gint64 arrived;
} WfTypicalMessage;

typedef struct {
    char *folder;
    gboolean exists;
    WfProposalKind kind; /* of its heaviest sender */
    GPtrArray *senders;  /* WfProposedSender, the heaviest first */
    GPtrArray *typical;  /* WfTypicalMessage */
} WfProposal;

typedef struct {
    GPtrArray *groups;    /* WfProposal, the largest first */
    guint inbox;          /* the messages there */
    guint automatic;      /* those among them that came from a program or through a list */
    gboolean filing;      /* it is switched on already */
    gboolean needs_watch; /* as in WfMailboxStatus */
} WfProposals;

void wf_proposals_free(WfProposals *proposals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfProposals, wf_proposals_free)

WfProposals *wf_proposals(WfMailbox *mailbox, GError **error);

/* A group with no senders yet, to be added to the groups of a WfProposals, which frees it. */
WfProposal *wf_proposal_new(const char *folder, WfProposalKind kind);

/* The messages of the senders that are taken. */
guint wf_proposal_messages(const WfProposal *proposal);

/* By the proposed folder's name, in any case. No such group is WF_ERROR_USAGE. */
WfProposal *wf_proposals_find(const WfProposals *proposals, const char *name, GError **error);

/* By address, list id or name, in any case. Returns whether any sender has that name. */
gboolean wf_proposal_choose(WfProposal *proposal, const char *sender, WfSenderChoice choice);

/* Gives the group another folder, which may be new. The inbox is WF_ERROR_USAGE. */
gboolean wf_proposal_rename(WfProposal *proposal, const char *typed, GError **error);

/* In one action, creates the folders of the `chosen` groups of `proposals`, adds their rules, moves
 * their mail out of the inbox and switches filing on. `chosen` is updated to say what was done: a
 * name that differs from an existing folder's only in case is changed to that, and in a mailbox
 * with several accounts a group gets a folder in each account that it needs. `origin` is as for
 * wf_learn(). */
WfRefiled *wf_proposals_accept(WfMailbox *mailbox, WfSource *source, WfProposals *proposals,
                               GPtrArray *chosen, const char *origin, WfPreview *preview,
                               GError **error);
