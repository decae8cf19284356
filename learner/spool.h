/* The moves that a user has made by IMAP and that are yet to be learned: one file in their store's
 * directory, added to in order. It needs neither the mail parser nor LMDB, so that the program that
 * Dovecot waits for starts quickly.
 *
 * A process may die at any point without loss. Nothing is flushed to disk, which would cost the
 * client more than all the rest: what a power cut takes, the next import finds in the mailbox. */
#pragma once

#include <glib.h>

/* Once the spool has this many bytes, further moves are not added, and the next import finds
 * them. */
#define WF_SPOOL_MAX ((guint64)256 << 20)

typedef struct {
    gint64 time;           /* in microseconds */
    gboolean appended;     /* uploaded by the client, so `from` says nothing */
    const char *from, *to; /* as IMAP names them, in UTF-8 */
    const void *message;
    gsize size;
} WfMove;

/* Whether `directory` holds a store. */
gboolean wf_spool_is_wanted(const char *directory);

/* A full spool is WF_ERROR_BUSY. */
gboolean wf_spool_add(const char *directory, const WfMove *move, GError **error);

typedef struct {
    guint moves;
    gint64 oldest, newest; /* in microseconds, if there are any */
} WfBacklog;

WfBacklog wf_spool_backlog(const char *directory);

typedef struct {
    GMappedFile *file;
    GArray *moves; /* WfMove, which point into the file; oldest first */
} WfSpooled;

/* Returns the oldest moves, and returns the same ones again until wf_spool_done() is called. Only
 * one process may take moves at a time, so hold the store's write lock from the one call to the
 * other. */
WfSpooled *wf_spool_take(const char *directory, GError **error);
gboolean wf_spool_done(const char *directory, GError **error);

void wf_spooled_free(WfSpooled *spooled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSpooled, wf_spooled_free)
