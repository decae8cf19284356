/* A dry run: what a change would have done to the user's recent mail.
 *
 * Each function that takes a WfPreview makes its change when that is NULL. Otherwise it changes and
 * creates nothing, needs a mailbox that is open only for reading, and fills the preview in. Its
 * other results then say what would have been done. */
#pragma once

#include <glib.h>

/* A dry run judges this many of the newest sorted messages again, each by a model that has not yet
 * learned it. */
#define WF_PREVIEW_MESSAGES 300

typedef enum {
    WF_EFFECT_FIXED,        /* it goes to its folder, or is no longer misfiled */
    WF_EFFECT_BROKEN,       /* it is misfiled, or no longer goes to its folder */
    WF_EFFECT_GUESS_FIXED,  /* it stays in the inbox, but the best guess becomes right */
    WF_EFFECT_GUESS_BROKEN, /* or stops being right */
    WF_EFFECTS,
} WfEffect;

typedef struct {
    WfEffect effect;
    char *message_id, *from, *subject;
    gint64 arrived;
    char *folder; /* where the user keeps it */

    /* Where the message goes without the change and with it; "INBOX" if it is not filed. If the
     * change alters only the best guess, these are the two guesses, and NULL means that there is
     * none. */
    char *before, *after;
} WfAffected;

typedef struct {
    guint filed;    /* into a folder */
    guint misfiled; /* those among them that belong elsewhere */
} WfFiled;

typedef struct {
    guint judged;
    WfFiled before, after;
    guint counts[WF_EFFECTS];
    GArray *affected; /* WfAffected, newest first; NULL until the preview is filled in */
} WfPreview;

void wf_preview_clear(WfPreview *preview);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfPreview, wf_preview_clear)
