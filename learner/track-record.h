/* How a keyword or rule agrees with the user's own filing. */
#pragma once

#include <glib.h>

/* A keyword's or rule's record is measured on this many of the newest sorted messages.
 * Co-training's guesses and mail that we filed do not count. */
#define WF_TRACK_RECORD_MESSAGES 5000

typedef struct {
    gboolean
        unknown; /* it asks about pictures, and most are not yet examined; the rest is then 0 */
    guint matched;
    guint there;    /* those of them that the user keeps in its folder */
    char *rival;    /* the other folder that holds most of them, or NULL */
    guint in_rival; /* how many */
    guint untried;  /* other messages, on which its regular expression took too long */
} WfTrackRecord;
