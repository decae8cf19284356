/* Doing for a mailbox what delivery does on a server: judging each new message, and filing it. */
#pragma once

#include "learner/sort.h"

typedef struct WfWatchLock WfWatchLock;

/* Makes this process the only one that watches for the mailbox, which must be enrolled. If another
 * does, it fails at once with WF_ERROR_BUSY. */
WfWatchLock *wf_watch_lock(const WfMailbox *mailbox, GError **error);
void wf_watch_unlock(WfWatchLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfWatchLock, wf_watch_unlock)

/* Fails, with the cause, unless mail can be filed in this source. */
gboolean wf_watch_check(const WfSource *source, GError **error);

/* Whether an import has read any of the source's mail. */
gboolean wf_watch_knows(WfMailbox *mailbox, const WfSource *source);

/* The first time that a source is watched, this sets the mail that is kept by then apart from new
 * mail, so that an inbox which has been imported is left as it is. Later it does nothing. */
gboolean wf_watch_begin(WfMailbox *mailbox, const WfSource *source, GError **error);

/* Judges the unread mail that has come to the inbox since the last call, in this process or an
 * earlier one, and stores each verdict with its reason. If mail is filed on arrival, it moves those
 * that belong in a folder, as one filing for wf_undo_filing(). */
WfSortReport *wf_watch_new_mail(WfMailbox *mailbox, WfSource *source, GError **error);
