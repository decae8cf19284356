/* Keeping the pool in step with the user's mail, as the last stage of an import. */
#pragma once

#include "learner/ops/concepts/walk.h"
#include "learner/pool.h"

/* Beyond so many pictures from mail, those of the oldest messages leave the pool. */
#define WF_POOL_FROM_MAIL_MAX 5000

/* A stored copy of a message, outside trash and junk, that the import has identified. */
typedef struct {
    WfId id;
    WfWalkItem where;
} WfMailCopy;

/* Whether the mailbox has a pool or a concept, or has asked for its pictures to be collected. If
 * not, nothing is to be done. */
gboolean wf_pool_is_in_use(WfMailbox *mailbox);

/* Drops from the pool the pictures of mail that has left the mailbox, unless they are examples. If
 * there is a concept, or collecting was asked for, it also examines those of the WfMailCopy that it
 * has not examined before, and adds their pictures, counting them in `added`. `undo` does not
 * reverse any of this. */
gboolean wf_pool_follow_mail(WfMailbox *mailbox, const GArray *copies, WfProgressFunc progress,
                             guint *added, GError **error);
