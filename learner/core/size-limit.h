/* The bound on a store's growth: the setting max_messages. */
#pragma once

#include "learner/core/snapshot.h"

/* Past the bound, drops the least valuable messages, and keeps `import` from reading them again.
 * `examples` is NULL, or all of them, if the caller has them loaded: the dropped ones leave it. */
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
