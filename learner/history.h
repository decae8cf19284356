/* What the user has done, and undoing it. */
#pragma once

#include "learner/mailbox.h"

typedef struct {
    guint number; /* 0 for a filing, which is not in the history */
    gint64 time;
    char *description;
    char *subject; /* of the one message that it was about, if that is still kept; else NULL */
    guint moved;   /* for the newest action, how many messages it moved, which undoing moves back */
} WfHistoryEntry;

void wf_history_entry_free(WfHistoryEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfHistoryEntry, wf_history_entry_free)

/* A new array of WfHistoryEntry, newest first. */
GPtrArray *wf_history(WfMailbox *mailbox, GError **error);

/* Reverses the newest action and returns it. If `number` is not 0, it fails unless the newest
 * action has that number, so that a page that was shown earlier cannot undo something else. Having
 * nothing to undo is WF_ERROR_USAGE. */
WfHistoryEntry *wf_undo(WfMailbox *mailbox, guint number, GError **error);

/* Moves back the mail that `watch` or the timer filed last, and returns what that filing was. With
 * none left it is WF_ERROR_USAGE. */
WfHistoryEntry *wf_undo_filing(WfMailbox *mailbox, GError **error);

/* Whether there is such a filing, and it was made after that time. */
gboolean wf_has_filed_since(WfMailbox *mailbox, gint64 time);
