/* The record of a sort's moves, which keeps the store and the Maildir in step. Otherwise an import
 * would take our moves for the user's.
 *
 * Files and a store cannot change together. So the list of moves is first written beside the store,
 * then the files move, and then the store takes note of where each really lies. A list that is
 * still there tells the next command to take that last step. Whoever uses it holds the lock of
 * core/places-lock.h. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/source/maildir-move.h"

typedef struct {
    WfId id;
    char *inbox, *stem;         /* where it lay */
    char *directory, *new_stem; /* where it goes */
    guint32 folder;
    double confidence;

    /* What it was delivered with, for which our move stands in until it is undone. */
    WfStatus old_status;
    guint32 old_folder;
    double old_confidence;
} WfMoveLogEntry;

/* A new array of WfMoveLogEntry, which frees their strings. */
GArray *wf_move_log_new(void);

/* Call it before moving any file, on a snapshot for writing. */
gboolean wf_move_log_open(const WfMailbox *mailbox, const GArray *entries, GError **error);

/* Takes note of the files that have moved, and commits that as an action that can be undone. */
gboolean wf_move_log_close(WfSnapshot *snapshot, const WfMailbox *mailbox, GError **error);

/* Whether any sort is on record, finished or not. */
gboolean wf_move_log_is_used(WfMailbox *mailbox);

/* Closes a list that an interrupted command left open. Call it with no snapshot taken. */
gboolean wf_move_log_recover(WfMailbox *mailbox, GError **error);

/* For `undo`: moves a record's files back, and leaves its list open for wf_move_log_recover(). */
gboolean wf_move_log_reverse(const WfMailbox *mailbox, GVariant *record, GError **error);

/* The record of the latest sort, or NULL. */
GVariant *wf_move_log_latest(WfTxn *txn);
