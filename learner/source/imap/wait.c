/* Waiting for the inbox to change. One connection can watch only one folder. */
#include "learner/source/imap/connection.h"

#include "learner/source.h"

#include <poll.h>

/* How often a server without IDLE is asked, so that new mail is filed within two seconds. */
#define POLL_MILLISECONDS 1000

/* RFC 2177 lets a server hang up on a client that has been idle for half an hour. */
#define IDLE_MILLISECONDS (25 * 60 * 1000)

/* How the inbox, which has just been selected, differs from when this was last called. */
static WfSourceChanges take_changes(WfImapConnection *connection)
{
    WfImapFolderState before = connection->inbox;
    WfImapFolderState now = connection->inbox = connection->session.state;
    gboolean arrived = now.uidvalidity != before.uidvalidity || now.uidnext != before.uidnext ||
                       (!now.uidnext && now.exists != before.exists);
    if (arrived)
        return now.exists - before.exists == now.uidnext - before.uidnext
                   ? WF_CHANGE_INBOX
                   : WF_CHANGE_INBOX | WF_CHANGE_OTHER;
    return now.exists != before.exists || now.modseq != before.modseq ? WF_CHANGE_OTHER
                                                                      : WF_CHANGE_NONE;
}

/* Returns when the server or the client says anything. */
static gboolean idle(WfImapSession *session, int client, GError **error)
{
    gboolean news = FALSE;
    wf_imap_begin(session, "IDLE");
    if (!wf_imap_await_turn(session, &news))
        return wf_imap_finish(session, TRUE, error);
    mailstream *stream = session->imap->imap_stream;
    struct pollfd watched[] = {{mailstream_low_get_fd(stream->low), POLLIN, 0},
                               {client, POLLIN, 0}};
    if (!news && !wf_imap_transport_has_buffered(stream))
        poll(watched, G_N_ELEMENTS(watched), IDLE_MILLISECONDS);
    wf_imap_send(session, "DONE", strlen("DONE"));
    return wf_imap_finish(session, FALSE, error);
}

static gboolean client_speaks(int client, int milliseconds)
{
    return poll(&(struct pollfd){client, POLLIN, 0}, 1, milliseconds) != 0;
}

GVariant *wf_imap_answer_wait(WfImapConnection *connection, G_GNUC_UNUSED GVariant *request,
                              GError **error)
{
    WfImapSession *session = &connection->session;
    for (;;) {
        if (!wf_imap_select(session, "INBOX", FALSE, error))
            return NULL;
        WfSourceChanges changes = take_changes(connection);
        if (changes)
            return g_variant_new_uint32(changes);
        gboolean can_idle = wf_imap_can(session, "IDLE");
        if (can_idle && !idle(session, connection->client, error))
            return NULL;
        if (client_speaks(connection->client, can_idle ? 0 : POLL_MILLISECONDS))
            return g_variant_new_uint32(WF_CHANGE_NONE);
    }
}
