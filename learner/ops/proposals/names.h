/* Naming senders and proposed folders, and finding a folder of the user's that has such a name. */
#pragma once

#include "learner/ops/proposals/senders.h"

/* A new, short name for people. */
char *wf_bulk_sender_name(const WfBulkSender *sender);

/* A new name for a folder of the sender's own; NULL if theirs makes none that is safe to use. */
char *wf_folder_for_sender(const WfSnapshot *snapshot, const WfBulkSender *sender);

/* A new name for the folder that takes all other mail of a kind. */
char *wf_folder_for_kind(const WfSnapshot *snapshot, WfProposalKind kind);

/* The folder that mail may be filed into whose last level has this name, in any case; or NULL. */
const WfFolder *wf_folder_named(const WfSnapshot *snapshot, const char *name);
