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

/* Whether there is such an entry, and it is not marked as deleted. */
static inline gboolean wf_imap_entry_is_live(const WfImapEntry *entry)
{
    return entry && !(entry->flags & WF_IMAP_DELETED);
}

/* The highest UID, from `lowest` on, of a live copy of that message which is not in the set `taken`
 * yet. It is added to the set. Returns 0 if there is none. */
guint32 wf_imap_listing_take_alike(const WfImapListing *listing, guint32 lowest,
                                   const WfImapEntry *message, GHashTable *taken);

/* Selects the folder for writing. UIDs mean other messages once UIDVALIDITY has changed, so that is
 * WF_ERROR_BUSY, and the request starts again. */
gboolean wf_imap_select_for_change(WfImapSession *session, const WfImapListing *listing,
                                   GError **error);

/* A new set of the UIDs that the last response shows as marked `deleted`, or as not so marked. */
GHashTable *wf_imap_uids_in_response(const WfImapSession *session, gboolean deleted);

/* Sets `texts`, which has a place for each of the entries, to new GBytes. A place stays NULL if its
 * message is gone. No message is marked as read. */
gboolean wf_imap_listing_read(WfImapListing *listing, WfImapSession *session, guint32 uidvalidity,
                              const GArray *entries, GPtrArray *texts, GError **error);
