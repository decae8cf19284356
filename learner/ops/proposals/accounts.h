/* Fitting proposals to a mailbox that holds several accounts side by side. */
#pragma once

#include "learner/proposals.h"

/* Mail is never moved from one account to another, and the store does not know in which account's
 * inbox a message lies. So this looks, and gives each sender of the `chosen` WfProposal a folder in
 * their own account: Lists becomes work/Lists. A group whose senders write to several accounts is
 * split, and the new groups are added to both `proposals` and `chosen`. */
gboolean wf_proposals_fit_accounts(WfProposals *proposals, GPtrArray *chosen, WfMailbox *mailbox,
                                   const WfSource *source, GError **error);
