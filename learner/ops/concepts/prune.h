/* Taking out of the pool the pictures whose mail is gone. */
#pragma once

#include "learner/store/store.h"

/* Removes each picture whose messages have all left the mailbox, and then, if more than `most` of
 * the pictures of kept mail remain, those of the oldest messages. A concept's examples stay, since
 * the user gave them. So do pictures from files, and from mail that was never imported. Returns how
 * many it removed. */
guint wf_pool_prune(WfTxn *txn, guint most);
