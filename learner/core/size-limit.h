/* The bound on a store's growth: the setting max_messages. */
#pragma once

#include "learner/core/snapshot.h"

/* Past the bound, drops the least valuable messages, and keeps `import` from reading them again.
 * `examples` is NULL, or all of them, if the caller has them loaded: the dropped ones leave it. */
void wf_size_limit_enforce(WfSnapshot *snapshot, GPtrArray *examples);

/* Whether a record of WF_TABLE_COPIES with this value stands for a dropped message. */
static inline gboolean wf_size_limit_dropped(WfSlice value)
{
    return value.size == 0;
}
