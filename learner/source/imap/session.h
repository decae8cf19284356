/* One connection to the server, and commands on it.
 *
 * libetpan parses every response, but we write the commands ourselves. Its own calls report success
 * for a FETCH that the server has refused halfway, which would make mail seem to have been deleted.
 *
 * A lost connection or a throttled command is WF_ERROR_BUSY, and any other refusal WF_ERROR_IO. */
#pragma once

#include "learner/source/imap/transport.h"

typedef struct {
    guint32 uidvalidity, uidnext, exists;
    guint64 modseq; /* 0 if the server keeps none */
} WfImapFolderState;

typedef struct {
    WfImapAccount *account;
    mailimap *imap;   /* NULL while there is no connection */
    gboolean reached; /* the server has answered at some time, so it is worth trying again */

    char *folder;            /* the selected one, or NULL */
    WfImapFolderState state; /* of that folder, when it was selected */
} WfImapSession;

/* Connects and signs in, unless that is done (login.c). */
gboolean wf_imap_session_open(WfImapSession *session, GError **error);

/* Drops the connection without a word. */
void wf_imap_session_drop(WfImapSession *session);

gboolean wf_imap_can(const WfImapSession *session, const char *capability);

/* Sends a command and waits for its end. What the server said is in wf_imap_results() until the
 * next command. */
gboolean wf_imap_command(WfImapSession *session, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
struct mailimap_response_info *wf_imap_results(const WfImapSession *session);

/* The same for a command of the form: VERB "folder" REST. */
gboolean wf_imap_folder_command(WfImapSession *session, const char *verb, const char *folder,
                                const char *rest, GError **error);

/* For commands in several steps. wf_imap_begin() sends the first line, and wf_imap_send() any more.
 * After either, wf_imap_await_turn() tells whether the server asks for more, and sets `news` if it
 * sent other data first. wf_imap_finish() reads the end, or reports why an earlier step failed. */
void wf_imap_begin(WfImapSession *session, const char *line);
void wf_imap_send(WfImapSession *session, const void *bytes, gsize size);
gboolean wf_imap_await_turn(WfImapSession *session, gboolean *news);
gboolean wf_imap_finish(WfImapSession *session, gboolean line_is_read, GError **error);

/* Selects the folder afresh. Unless it is `writable`, the server changes no flag whatever we do. */
gboolean wf_imap_select(WfImapSession *session, const char *folder, gboolean writable,
                        GError **error);

/* The data of that extension and type in the last response, or NULL. */
void *wf_imap_extension_data(const WfImapSession *session, int extension, int type);

/* New strings: a quoted string, and a set of the UIDs in an array of guint32. */
char *wf_imap_quote(const char *text);
char *wf_imap_uid_set(const GArray *uids);

/* Unlike clist_begin(), this takes NULL for an empty list. */
static inline clistiter *wf_clist_first(const clist *list)
{
    return list ? list->first : NULL;
}
