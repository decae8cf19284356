/* What keeps a message in the inbox however sure its folder is: it is marked as spam, its sender
 * may be forged, or its owner has to see it now. */
#pragma once

#include "learner/core/decision.h"

/* Whether the author that a group names for the message is to be passed over. Where the site checks
 * DMARC, the check covered only the group's address. The group's word then counts only if it is the
 * site's own, or one whose mail the user has put in a folder. */
gboolean wf_caution_doubts_author(const WfSnapshot *snapshot, const WfDigest *digest);

/* Gives a decision that is otherwise complete its last doubt, and fills in `caution`. */
void wf_caution_apply(WfSnapshot *snapshot, WfDecision *decision);
