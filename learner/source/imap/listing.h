/* What lies in each folder. A listing is kept in the user's cache directory, so that the server is
 * only asked for what has changed. It holds no text of any message, and losing it costs only time.
 */
#pragma once

#include "learner/source/imap-protocol.h"
#include "learner/source/imap/session.h"

typedef struct {
    char *folder;
    char *file;
    guint32 uidvalidity, uidnext;
    guint64 modseq;
    GArray *entries; /* WfImapEntry, by UID */
    gboolean unsaved;
} WfImapListing;

/* It starts as it was last saved. Freeing it saves it, so that an interrupted listing goes on. */
WfImapListing *wf_imap_listing_new(const WfImapUrl *url, const char *folder);
void wf_imap_listing_free(WfImapListing *listing);

/* Selects the folder, and brings the UIDs and flags up to date. */
gboolean wf_imap_listing_check(WfImapListing *listing, WfImapSession *session, GError **error);

/* Describes some more of the entries, and sets `done` to how many have been described. */
gboolean wf_imap_listing_describe(WfImapListing *listing, WfImapSession *session, guint *done,
                                  GError **error);

/* Both of these, to the end. */
gboolean wf_imap_listing_update(WfImapListing *listing, WfImapSession *session, GError **error);

/* The entry that `old` has become since it was listed under that UIDVALIDITY, or NULL. */
WfImapEntry *wf_imap_listing_find(const WfImapListing *listing, guint32 uidvalidity,
                                  const WfImapEntry *old);

/* One more than the highest UID in it. */
guint32 wf_imap_listing_end(const WfImapListing *listing);

gboolean wf_imap_entries_are_alike(const WfImapEntry *a, const WfImapEntry *b);

/* Sets `texts`, which has a place for each of the entries, to new GBytes. A place stays NULL if its
 * message is gone. No message is marked as read. */
gboolean wf_imap_listing_read(WfImapListing *listing, WfImapSession *session, guint32 uidvalidity,
                              const GArray *entries, GPtrArray *texts, GError **error);
