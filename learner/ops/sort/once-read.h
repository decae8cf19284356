/* With `set when read`, a message is due to be filed a day after it was read. No mailbox records
 * when that was, so we note when we first find it read. For a message that we never saw unread, the
 * day counts from its arrival. */
#pragma once

#include "learner/ops/sort/plan.h"

/* Notes which of the inbox's kept messages are unread, and which have been read since. */
gboolean wf_once_read_note(const WfSortPlan *plan, GError **error);

gboolean wf_once_read_is_due(WfTxn *txn, const WfSourceMessage *message, const WfDigest *digest);
