/* Pictures on their way into the pool. They are decoded on all cores before the store is locked,
 * so that no other writer waits for that. */
#pragma once

#include "learner/image/records.h"
#include "learner/ops/concepts/pool.h"

typedef struct WfHaul WfHaul;

/* Reads and decodes all that the pool lacks. `report` must outlive the haul. */
WfHaul *wf_haul_new(WfMailbox *mailbox, char **paths, WfProgressFunc progress, WfPoolReport *report,
                    GError **error);
void wf_haul_free(WfHaul *haul);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfHaul, wf_haul_free)

/* Puts them in the pool, and completes the report. */
void wf_haul_store(const WfHaul *haul, WfTxn *txn);

/* After that, a new array of the WfId of the pictures that one of the paths held, new or not. */
GArray *wf_haul_ids(const WfHaul *haul, WfTxn *txn, guint argument);

/* A new copy of a path as the pool records it. */
char *wf_haul_path(const char *path);

/* The bytes of a file that is not too large to be a picture. */
GBytes *wf_haul_load(const char *path, GError **error);
