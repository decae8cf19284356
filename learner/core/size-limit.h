/* The limit on a store's growth, which is the setting max_messages. */
#pragma once

#include "learner/core/snapshot.h"

/* If the store has more messages than the limit, drops the least valuable ones and keeps `import`
 * from reading them again. If the caller has all the examples loaded, it passes them as `examples`,
 * and the dropped ones are removed from that array. Otherwise it passes NULL. */
void wf_size_limit_enforce(WfSnapshot *snapshot, GPtrArray *examples);

/* How many of the messages may be ones that lie only in an archive. */
guint wf_size_limit_of_archives(const WfSettings *settings);

/* Whether a record of WF_TABLE_COPIES with this value stands for a dropped message. */
static inline gboolean wf_size_limit_dropped(WfSlice value)
{
    return value.size <= 1;
}

/* The value for one that was dropped as archived mail. It is read again if it comes to a folder. */
#define WF_DROPPED_AS_ARCHIVED wf_slice_text("a")
static inline gboolean wf_size_limit_dropped_as_archived(WfSlice value)
{
    return value.size == 1;
}
