/* One request to move messages. move.c carries it out, and copied.c does the second half of that on
 * a server without MOVE. */
#pragma once

#include "learner/source/imap/connection.h"

typedef struct {
    WfImapConnection *connection;
    WfImapSession *session;
    WfImapListing *from, *to;
    guint32 uidvalidity;            /* under which `wanted` were listed */
    GArray *wanted;                 /* WfImapEntry */
    guint32 to_uidvalidity, to_end; /* of the other folder, before anything was moved */
} WfImapMove;

/* Brings both listings up to date. */
gboolean wf_imap_move_look(WfImapMove *move, GError **error);

/* The wanted message with this index, if it is still listed in its folder; else NULL. */
const WfImapEntry *wf_imap_move_original(const WfImapMove *move, guint index);

/* The UID of its newest copy in the other folder that is not in the set `taken` yet, or 0. If
 * `arrived` is set, the copy must have come since the move began. */
guint32 wf_imap_move_take_copy(const WfImapMove *move, guint index, gboolean arrived,
                               GHashTable *taken);

/* Deletes each original whose copy is seen to have arrived, or the copy if another client has dealt
 * with the original first. With `just_copied`, the server's last response is the one to our COPY.
 * Without, an interrupted move is being finished. */
gboolean wf_imap_move_finish_copied(WfImapMove *move, gboolean just_copied, GError **error);
