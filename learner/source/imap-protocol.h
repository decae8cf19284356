/* What passes between whyfolder and its IMAP helper. A request is a packet (base/channel.h) whose
 * text is one of the names below and whose content is a GVariant. Folders go by the bytes that the
 * server calls them. No request depends on an earlier one, so several processes can share a helper.
 */
#pragma once

#include <glib.h>

#define WF_IMAP_HELPER "whyfolder-imap"

/* () -> the namespaces (prefix, separator, is personal) and the folders (name, flags, is
 * subscribed, others can read it). */
#define WF_IMAP_FOLDERS "folders"
#define WF_IMAP_FOLDERS_REPLY "(a(ayyb)a(aysbb))"

/* (folder, goes on from the last call) -> (UIDVALIDITY, how many messages are done, how many there
 * are, their entries once all are done). */
#define WF_IMAP_LIST "list"
#define WF_IMAP_LIST_REQUEST "(ayb)"
#define WF_IMAP_LIST_REPLY "(uuuay)"

/* (folder, UIDVALIDITY, entries) -> for each, its text or nothing. */
#define WF_IMAP_READ "read"
#define WF_IMAP_READ_REQUEST "(ayuay)"
#define WF_IMAP_READ_REPLY "amay"

/* (folder, UIDVALIDITY, entries, the other folder) -> for each, its new UID or else why it is still
 * where it was. With neither, someone else has moved or deleted it. */
#define WF_IMAP_MOVE "move"
#define WF_IMAP_MOVE_REQUEST "(ayuayay)"
#define WF_IMAP_MOVE_REPLY "a(ums)"

/* () -> the WfSourceChanges in the inbox since the last wait. It returns once there are any, or as
 * soon as another request follows, for which there is WF_IMAP_NOTHING. */
#define WF_IMAP_WAIT "wait"
#define WF_IMAP_WAIT_REPLY "u"

/* The rest reply with nothing. */
#define WF_IMAP_NOTHING "nothing"
#define WF_IMAP_CREATE "create"
#define WF_IMAP_CREATE_REQUEST "(ayb)" /* folder, subscribe to it */
#define WF_IMAP_REMOVE "remove"
#define WF_IMAP_REMOVE_REQUEST "(ayy)" /* folder, separator */
#define WF_IMAP_APPEND "append"
#define WF_IMAP_APPEND_REQUEST "(ayay)" /* folder, message */

/* The most entries in one request, which keeps a command within the 8,192 bytes of RFC 7162. */
#define WF_IMAP_BATCH_MOST 500

typedef enum {
    WF_IMAP_SEEN = 1 << 0,
    WF_IMAP_DELETED = 1 << 1,
    WF_IMAP_DRAFT = 1 << 2,
    WF_IMAP_FLAGGED = 1 << 3,
} WfImapFlags;

/* What we know of one message in a folder. An array of them travels as bytes. */
typedef struct {
    gint64 date; /* INTERNALDATE */
    guint32 uid, size;
    guint32 flags;
    guint32 described; /* the date, the size and the fingerprint have been fetched */
    /* A hash of its size and its main headers. Unlike the UID, it outlasts a move, the renaming of
     * its folder and a new UIDVALIDITY. */
    guint8 fingerprint[16];
} WfImapEntry;

GVariant *wf_imap_entries_pack(const GArray *entries);
GArray *wf_imap_entries_unpack(GVariant *bytes);

/* Where wf_imap_share_accounts() is in force, the account's helper also listens at this abstract
 * socket, a new string. Otherwise NULL. Each side must check that the other is the same user. */
char *wf_imap_shared_name(const char *url);
gboolean wf_imap_peer_is_us(int socket);
