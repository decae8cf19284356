/* What the user has done, and undoing it. */
#pragma once

#include "learner/mailbox.h"

typedef struct {
    guint number;
    gint64 time;
    char *description;
    char *subject; /* of the one message that it was about, if that is still kept; else NULL */
    guint moved;   /* for the newest action, how many messages it moved, which undoing moves back */
} WfHistoryEntry;

void wf_history_entry_free(WfHistoryEntry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfHistoryEntry, wf_history_entry_free)

/* A new array of WfHistoryEntry, newest first. */
GPtrArray *wf_history(WfMailbox *mailbox, GError **error);

/* Reverses the newest action and returns it. Unless `number` is 0, that must be the action's: a
 * page shown earlier cannot then undo something else. Nothing to undo is WF_ERROR_USAGE. */
WfHistoryEntry *wf_undo(WfMailbox *mailbox, guint number, GError **error);
