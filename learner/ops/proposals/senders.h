/* Finding the lists and the programs among those who send the user mail. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/proposals.h"

typedef struct {
    char *address; /* or the list's id */
    char *name;    /* the display name that most of its mail has, or NULL */
    WfProposalKind kind;
    gboolean needs_mark; /* only its mail that is marked as automatic is known to be so */
    guint messages;      /* wherever they lie */
    GArray *waiting;     /* the WfId of those that merely lie in the inbox, newest first */
    guint kept;          /* those for which the user has chosen the inbox */
    guint32 folder;      /* in which the user keeps most of the others, or WF_NO_FOLDER */
} WfBulkSender;

/* A new array of WfBulkSender, the heaviest first. It also counts the inbox for `proposals`. */
GPtrArray *wf_bulk_senders(WfSnapshot *snapshot, WfProposals *proposals);
