/* All that the helper knows of its account, and the functions that answer the requests of
 * imap-protocol.h. Each returns its reply as a floating GVariant, or NULL. After WF_ERROR_BUSY it
 * is called again with the same request, so doing it twice must do no more than doing it once. */
#pragma once

#include "learner/source/imap/listing.h"

typedef struct {
    WfImapSession session;
    GHashTable *listings; /* by folder */
    int client;           /* the socket that the present request came from */

    GHashTable *shared; /* by folder, whether others can read it */
    gint64 shared_since;

    WfImapFolderState inbox; /* as it was at the end of the last wait */

    guint32 appended_from; /* 0, or the lowest UID that an earlier try of this request can have */
} WfImapConnection;

WfImapListing *wf_imap_listing_of(WfImapConnection *connection, const char *folder);

typedef GVariant *WfImapAnswer(WfImapConnection *connection, GVariant *request, GError **error);

WfImapAnswer wf_imap_answer_folders, wf_imap_answer_create, wf_imap_answer_remove; /* folders.c */
WfImapAnswer wf_imap_answer_move;                                                  /* move.c */
WfImapAnswer wf_imap_answer_append;                                                /* append.c */
WfImapAnswer wf_imap_answer_wait;                                                  /* wait.c */

/* A new array of the names of the user's own folders in which mail is kept. It leaves out trash and
 * junk, which get emptied, and folders that only show mail which lies elsewhere. */
GPtrArray *wf_imap_keeping_folders(WfImapSession *session, GError **error);

/* Finishes a move that was interrupted between copying and deleting, if there is one. */
gboolean wf_imap_finish_moves(WfImapConnection *connection, GError **error);
