/* Ending a change to a mailbox: the model catches up, and all is stored at once. Only
 * wf_snapshot_free() may follow. */
#pragma once

#include "learner/core/snapshot.h"

/* For what the user did on purpose, which `undo` can reverse. `description` is for `history` and
 * holds none of a message's words; `message` is the one that it was about, or NULL. */
gboolean wf_change_commit(WfSnapshot *snapshot, const char *description, const WfId *message,
                          GError **error);

/* For all else, such as what a timer does. */
gboolean wf_change_commit_unrecorded(WfSnapshot *snapshot, GError **error);

/* Notes for `status` that the mailbox learns now, if any label has changed. `origin` completes
 * "from": "import", say. */
void wf_change_note_origin(WfSnapshot *snapshot, const char *origin);

/* A new string, or NULL if the mailbox has never learned. */
char *wf_change_last_origin(WfTxn *txn, gint64 *time);
