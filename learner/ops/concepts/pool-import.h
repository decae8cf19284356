/* Pictures on their way into the pool. They are decoded on all cores before the store is locked,
 * so that no other writer waits for that. */
#pragma once

#include "learner/image/records.h"
#include "learner/ops/concepts/walk.h"
#include "learner/pool.h"

typedef struct WfPoolImport WfPoolImport;

/* Reads and decodes all that the pool lacks. `report` must outlive the import. */
WfPoolImport *wf_pool_import_new(WfMailbox *mailbox, char **paths, WfProgressFunc progress,
                                 WfPoolReport *report, GError **error);

/* The same for messages that an import has listed. Of each it takes only the pictures that delivery
 * would look at. It adds to the report. */
WfPoolImport *wf_pool_import_of_messages(WfMailbox *mailbox, const WfWalkItem *messages,
                                         guint count, WfPoolReport *report, GError **error);

void wf_pool_import_free(WfPoolImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPoolImport, wf_pool_import_free)

/* Whether it has found any picture that the pool can take. */
gboolean wf_pool_import_has_pictures(const WfPoolImport *import);

/* Puts them in the pool, keeps their descriptions with their messages, and completes the report. */
void wf_pool_import_store(const WfPoolImport *import, WfTxn *txn);

/* After that, a new array of the WfId of the pictures that one of the paths held, new or not. */
GArray *wf_pool_import_ids(const WfPoolImport *import, WfTxn *txn, guint argument);

/* A new copy of a path as the pool records it. */
char *wf_pool_path(const char *path);

/* The bytes of a file that is not too large to be a picture. */
GBytes *wf_picture_file_load(const char *path, GError **error);
