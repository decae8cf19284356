/* Sorting the mail that lies in the inbox, by moving it. wf_undo() moves it back. */
#pragma once

#include "learner/mailbox.h"
#include "learner/parallel.h"
#include "learner/source.h"

/* A message that belongs in a folder. */
typedef struct {
    char *path;
    char *from, *subject;
    char *folder, *reason;
    char *stays;    /* why it cannot be moved, or NULL */
    gboolean gone;  /* the cause is that another program has just moved it */
    char *new_path; /* once it has been */
} WfSortedMessage;

typedef struct {
    guint inbox;         /* messages that were looked at */
    guint failed;        /* of those that stay, how many the system would not let us move */
    gboolean once_read;  /* the user has mail filed only a day after reading it */
    guint waiting;       /* for that day, or flagged, of the messages that belong in a folder */
    GPtrArray *messages; /* WfSortedMessage */
    GPtrArray *problems; /* a line of text for each message that could not be read */
} WfSortReport;

/* Without `move`, it changes nothing. Whether filing is on does not matter. However it is
 * interrupted, each message is in one place or the other, and the next sort, import or undo takes
 * note of those that moved. `progress` may be NULL. */
WfSortReport *wf_sort(WfMailbox *mailbox, WfSource *source, gboolean move, WfProgressFunc progress,
                      GError **error);

/* For `watch` and the timer, right after an import. If filing is on and the user has mail filed
 * once it is read, this moves the messages whose day has passed. Each message is decided only once,
 * so one that the user brings back stays. */
WfSortReport *wf_sort_read_mail(WfMailbox *mailbox, WfSource *source, GError **error);

void wf_sort_report_free(WfSortReport *sorted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSortReport, wf_sort_report_free)
