/* Changes to a store's files as a whole. Each waits for the store's writer, and is safe beside any
 * number of readers, which see the change at their next wf_store_is_current(). */
#pragma once

#include "learner/store/store.h"

/* Replaces the file with one that holds the present records and not a byte of any other. */
gboolean wf_store_compact(WfStore *store, GError **error);

/* Whether that would free enough to be worth its time. */
gboolean wf_store_is_wasteful(const WfStore *store);

/* Neither opens the store, so both work on one that is damaged. `to` must not exist. */
gboolean wf_store_rename(const char *directory, const char *to, GError **error);
gboolean wf_store_remove(const char *directory, GError **error);
