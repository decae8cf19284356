/* What a mailbox has learned and how well it does. */
#pragma once

#include "learner/trend.h"

typedef struct {
    char *name;
    guint examples;
    guint filed;       /* by us, and left there, which is no proof that we were right */
    const char *hold;  /* "none" for a target, else one word for why it is not */
    const char *why;   /* the same as a clause; NULL for a target */
    gboolean by_rules; /* it is no target, but the user's own rules still file there */
} WfFolderStatus;

typedef struct {
    char *name, *value;
} WfOptionStatus;

typedef struct {
    const char *name, *summary;
    gboolean chosen;
} WfMethodStatus;

typedef struct {
    gboolean enrolled;
    char *store;
    guint64 store_bytes;
    gboolean filing;
    gboolean once_read;   /* mail is filed a day after it was read, and not on arrival */
    gboolean needs_watch; /* the mail is in an IMAP account, where nothing else files it */
    GArray *options;      /* WfOptionStatus */
    GArray *methods;      /* WfMethodStatus */

    gboolean ready; /* it has enough mail to be sure of anything */
    guint least_examples;
    guint messages; /* all that are kept */
    guint examples;
    guint by_hand; /* of the examples, those that the user moved, taught or corrected */
    guint filed, unsorted, neglected, guessed;
    guint accepted; /* of the filed, those that the user has read and left there */

    /* The latest mail that the user sorted, as delivery would have dealt with it. */
    guint judged, judged_right;           /* the best guess */
    guint judged_sure, judged_sure_right; /* those that it would have filed */
    guint judged_left; /* apart from them: mail of that time that was read and left where we filed
                          it */
    WfDates judged_dates;

    gint64 learned_at;
    char *learned_from;  /* NULL if it has never learned */
    guint moves_waiting; /* made by IMAP, and not yet learned */
    gint64 waiting_since;
    GArray *folders; /* WfFolderStatus: the inbox, then by name */
} WfMailboxStatus;

WfMailboxStatus *wf_status(WfMailbox *mailbox, GError **error);
void wf_status_free(WfMailboxStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMailboxStatus, wf_status_free)
