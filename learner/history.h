/* What the user has done, and undoing it. Mail that `watch` or the timer moves is no action of the
 * user's but a filing. Filings are kept apart, so that they never crowd out the actions. */
#pragma once

#include "learner/mailbox.h"

typedef struct {
    guint number;  /* 0 for a filing, which is not in the history */
    gint64 filing; /* tells a filing from any other; 0 for an action */
    gint64 time;
    char *description;
    char *subject; /* of the one message that it was about, if that is still kept; else NULL */
    guint moved;   /* for the newest action, how many messages it moved, which undoing moves back */
    guint moved_back; /* once it is undone; the other messages were no longer there */
} WfHistoryEntry;

void wf_history_entry_free(WfHistoryEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfHistoryEntry, wf_history_entry_free)

/* A new array of WfHistoryEntry, newest first. */
GPtrArray *wf_history(WfMailbox *mailbox, GError **error);

/* Reverses the newest action and returns it. If `number` is not 0, it fails unless the newest
 * action has that number, so that a page that was shown earlier cannot undo something else. Having
 * nothing to undo is WF_ERROR_USAGE. */
WfHistoryEntry *wf_undo(WfMailbox *mailbox, guint number, GError **error);

/* The newest filing, or NULL. */
WfHistoryEntry *wf_last_filing(WfMailbox *mailbox);

/* Moves back the mail of the newest filing, and returns that filing. If `filing` is not 0, it fails
 * unless that one is the newest. Having none is WF_ERROR_USAGE. */
WfHistoryEntry *wf_undo_filing(WfMailbox *mailbox, gint64 filing, GError **error);

/* The newest filing or the newest action, whichever came later; NULL if there is neither. */
WfHistoryEntry *wf_latest(WfMailbox *mailbox);

/* Reverses that one, and returns it. */
WfHistoryEntry *wf_undo_latest(WfMailbox *mailbox, GError **error);
