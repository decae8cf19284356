/* The log of our own moves, which keeps the store and the mail in step. Without it an import would
 * take our moves for the user's.
 *
 * Mail and a store cannot change together. So the moves are first written to a file beside the
 * store, then the messages move, and then the store takes note of where each really lies. While
 * that file exists the log is open, and the next command takes the last step. Whoever uses the log
 * holds the lock of core/places-lock.h. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/ops/sort/move-record.h"

/* Adds a move to a record, with what the store must know to take note of it and to undo it. */
WfMoveEntry *wf_move_log_plan(WfSnapshot *snapshot, WfMoveRecord *record, const WfId *id,
                              const WfSourceMove *move, WfBasis basis);

/* Opens the log, carries out `moves`, which has one for each of the record's entries, and notes
 * them in the snapshot. Afterwards the record holds only those that were made. Commit the snapshot,
 * as an action unless the record is unasked, and then call wf_move_log_close(). */
gboolean wf_move_log_carry_out(WfSnapshot *snapshot, const WfMailbox *mailbox, WfSource *source,
                               WfMoveRecord *record, WfSourceMove *moves, GError **error);
gboolean wf_move_log_close(const WfMailbox *mailbox, GError **error);

/* Makes the record the one that undoing the snapshot's action reverses. An unasked one joins the
 * filings instead, which are kept apart so that they never displace the user's own changes. */
void wf_move_log_keep(WfTxn *txn, const WfMoveRecord *record);

/* The stored record of the newest of those filings, or NULL; and its removal. */
GVariant *wf_move_log_last_filing(WfTxn *txn);
void wf_move_log_drop_last_filing(WfTxn *txn);

/* Whether there is such a filing, and it was made after the action with this number. */
gboolean wf_move_log_filed_after(WfTxn *txn, guint32 action);

WfMoveRecord *wf_move_log_decode(GVariant *stored);

/* A new text for `history`. */
char *wf_move_log_describe(const WfMoveRecord *record);

/* Whether any move is on record, finished or not. */
gboolean wf_move_log_is_used(WfMailbox *mailbox);

/* Closes a log that an interrupted command left open. Call it with no snapshot taken. */
gboolean wf_move_log_recover(WfMailbox *mailbox, GError **error);

/* The stored record of the latest action that changed the mail, or NULL. */
GVariant *wf_move_log_latest(WfTxn *txn);

/* How many messages that action moved. */
guint wf_move_log_count_latest(WfTxn *txn);

/* For `undo`: moves back those of such a record's messages that are still where it put them, and
 * leaves the log open for wf_move_log_recover(). */
gboolean wf_move_log_reverse(const WfMailbox *mailbox, const WfFolders *folders, GVariant *stored,
                             guint *moved_back, GError **error);

/* Removes those of the folders that the record's action created which are empty. */
void wf_move_log_remove_created(WfSource *source, const WfMoveRecord *record);

/* A new array of WfSourceMove, which frees their results. */
GArray *wf_source_moves_new(void);
