/* A mailbox's pool of pictures: what its image concepts are taught from. */
#pragma once

#include "learner/mailbox.h"
#include "learner/parallel.h"
#include "learner/pool-picture.h"
#include "learner/preview.h"

/* A new line of text that tells a person where it came from. */
char *wf_pool_picture_origin(const WfPoolPicture *picture);

/* Starts as zeros. */
typedef struct {
    guint added;
    guint copies;          /* byte for byte the same as another */
    guint tracking_pixels; /* in mail, and too small to be meant for looking at */
    GPtrArray *skipped;    /* a line for each file that could not be used: its name, and why */
} WfPoolReport;

void wf_pool_report_clear(WfPoolReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfPoolReport, wf_pool_report_clear)

#define WF_POOL_FILLING_HINT                                                                     \
    "\"whyfolder concept collect\" fills it from your mail, and \"whyfolder concept pool add\" " \
    "from files"

/* Each path is a picture, a message, an mbox, a Maildir or a directory of any of these. `progress`
 * may be NULL. `undo` reverses this, and removing too. */
gboolean wf_pool_add(WfMailbox *mailbox, char **paths, WfProgressFunc progress,
                     WfPoolReport *report, GError **error);

/* Each of `which` is a picture's id, or the path that pictures were added by or from under.
 * Concepts lose the examples among them, and no later import brings them back. */
gboolean wf_pool_remove(WfMailbox *mailbox, char **which, guint *removed, WfPreview *preview,
                        GError **error);

/* Once there is a concept, every import adds the pictures of new mail to the pool. This asks the
 * next import to do so even if there is none yet. */
gboolean wf_pool_request_collection(WfMailbox *mailbox, GError **error);

/* How the last such request went. It is all zeros if there has been none. */
typedef struct {
    gboolean is_waiting; /* for an import */
    gint64 finished;
    guint messages; /* with pictures, that had not been examined before */
    guint added, skipped;
} WfCollection;

gboolean wf_pool_last_collection(WfMailbox *mailbox, WfCollection *collection, GError **error);

/* A new array of the WfPoolPicture that the pool has of a kept message's pictures. */
GPtrArray *wf_pool_of_message(WfMailbox *mailbox, const WfDigest *digest, GError **error);

/* A new array of WfPoolPicture, in order of path. */
GPtrArray *wf_pool_list(WfMailbox *mailbox, GError **error);

/* A small JPEG. */
GBytes *wf_pool_thumbnail(WfMailbox *mailbox, const WfId *id, GError **error);
