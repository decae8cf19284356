/* Bringing a store that an earlier release wrote up to WF_STORE_FORMAT. */
#pragma once

#include "learner/store/store.h"

/* Changes only the transaction, so a reader that cannot write sees the new format too. Returns
 * whether the store was of an earlier format. */
gboolean wf_migrate(WfTxn *txn);

/* Gives `to` the uncommitted changes of `from`, and the other way round. With it a reader keeps
 * what it has migrated from one transaction to the next, as long as the store has not changed. */
void wf_txn_swap_changes(WfTxn *from, WfTxn *to);
