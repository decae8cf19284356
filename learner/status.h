/* What a mailbox has learned and how well it does. */
#pragma once

#include "learner/mailbox.h"

typedef struct {
    char *name;
    guint examples;
    guint filed;      /* by us, and left there: no examples, and no proof that we were right */
    const char *hold; /* "none" for a target, else one word for why it is not */
    const char *why;  /* the same as a clause; NULL for a target */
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
    GArray *options; /* WfOptionStatus */
    GArray *methods; /* WfMethodStatus */

    gboolean ready; /* it has enough mail to be sure of anything */
    guint least_examples;
    guint messages; /* all that are kept */
    guint examples;
    guint by_hand; /* of the examples, those that the user moved, taught or corrected */
    guint filed, unsorted, neglected, guessed;

    /* The latest examples, each as it was judged just before it was learned. */
    guint judged, judged_right, judged_sure, judged_sure_right;

    gint64 learned_at;
    char *learned_from;  /* NULL if it has never learned */
    guint moves_waiting; /* made by IMAP, and not yet learned */
    gint64 waiting_since;
    GArray *folders; /* WfFolderStatus: the inbox, then by name */
} WfMailboxStatus;

WfMailboxStatus *wf_status(WfMailbox *mailbox, GError **error);
void wf_status_free(WfMailboxStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMailboxStatus, wf_status_free)
