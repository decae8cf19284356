/* Where a new rule belongs among the others, so that it is not hidden. */
#pragma once

#include "learner/core/user-rules.h"

/* `*place` is where the rule would stand, from 0. If an earlier rule would hide it, the new one is
 * taken for an exception to that rule, and `*place` becomes that rule's place. `about` is a message
 * that the new rule is meant for, or NULL. */
gboolean wf_rule_find_place(WfSnapshot *snapshot, const WfRule *rule, const WfDigest *about,
                            guint *place, GError **error);
