/* The part of learner/own-script.h that works inside another change. */
#pragma once

#include "learner/core/snapshot.h"

/* Fails as wf_overrides_refuse() does, going by the stored copy of the user's script. */
gboolean wf_own_script_allows_filing(const WfMailbox *mailbox, WfSnapshot *snapshot,
                                     GError **error);
