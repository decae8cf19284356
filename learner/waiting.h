/* The mail that waits in the inbox to be sorted, and the folders to offer for it.
 *
 * A message waits if the last import found it in the inbox, and the user has neither put it there
 * nor said where it belongs. It is settled if we are sure that it needs no folder. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"

typedef struct {
    char *id; /* for wf_lookup() */
    gint64 arrived;
    char *from, *from_name, *subject;
    char *opening; /* the start of its text, on one line */
    gboolean unread, urgent;
    GStrv choices; /* the best three folders, or as many as there are; never the inbox */
    gboolean sure; /* delivery would now file it in the first of them */
} WfWaitingMessage;

typedef struct {
    GPtrArray *messages; /* WfWaitingMessage, newest first */
    gboolean more;       /* older ones are left out */
    guint settled;       /* how many were passed over on the way */
} WfWaiting;

void wf_waiting_free(WfWaiting *waiting);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfWaiting, wf_waiting_free)

WfWaiting *wf_waiting(WfMailbox *mailbox, gboolean settled_too, guint most, GError **error);

/* For just after the user has sorted `message` into `folder`, which may be the inbox: the waiting
 * mail of the same list, sender or thread that should go the same way. Urgent mail is left out. */
WfWaiting *wf_waiting_like(WfMailbox *mailbox, const WfDigest *message, const char *folder,
                           guint most, GError **error);

/* What is needed to sort one kept message, and to go on to another. */
typedef struct {
    gboolean waits;
    GStrv choices; /* as above, without a folder that the message lies in */
    char *newer,
        *older; /* ids or NULL; if it waits, those of the next that wait and are unsettled */
} WfWaitingPlace;

gboolean wf_waiting_place(WfMailbox *mailbox, const WfDigest *message, WfWaitingPlace *place,
                          GError **error);
void wf_waiting_place_clear(WfWaitingPlace *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfWaitingPlace, wf_waiting_place_clear)
