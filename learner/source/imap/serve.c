/* The helper's main loop: taking requests, and trying them again while the server is away. */
#include "learner/base/channel.h"
#include "learner/error.h"
#include "learner/source/imap/connection.h"

#include <errno.h>
#include <gio/gio.h>
#include <gio/gunixsocketaddress.h>
#include <poll.h>
#include <sys/socket.h>
#include <sysexits.h>

/* The pauses before each further try, in seconds. Even the first is not 0, so that a command that
 * the server was still carrying out when the connection broke has ended before we look. */
static const int pauses[] = {1, 2, 4, 8};

/* No further try starts after so long. It leaves room for one after a connection has timed out. */
#define TRYING_MOST (90 * G_TIME_SPAN_SECOND)

/* For a client to take its reply, or to finish a request that it has begun. */
#define CLIENT_TIMEOUT G_TIME_SPAN_MINUTE

WfImapListing *wf_imap_listing_of(WfImapConnection *connection, const char *folder)
{
    WfImapListing *listing = g_hash_table_lookup(connection->listings, folder);
    if (!listing) {
        listing = wf_imap_listing_new(connection->session.account->url, folder);
        g_hash_table_insert(connection->listings, listing->folder, listing);
    }
    return listing;
}

static GVariant *answer_list(WfImapConnection *connection, GVariant *request, GError **error)
{
    const char *folder;
    gboolean going_on;
    g_variant_get(request, "(^&ayb)", &folder, &going_on);
    WfImapListing *listing = wf_imap_listing_of(connection, folder);
    guint done;
    if ((!going_on && !wf_imap_listing_check(listing, &connection->session, error)) ||
        !wf_imap_listing_describe(listing, &connection->session, &done, error))
        return NULL;
    guint total = listing->entries->len;
    return g_variant_new("(uuu@ay)", listing->uidvalidity, done, total,
                         wf_imap_entries_pack(done == total ? listing->entries : NULL));
}

static GVariant *answer_read(WfImapConnection *connection, GVariant *request, GError **error)
{
    const char *folder;
    guint32 uidvalidity;
    g_autoptr(GVariant) packed = NULL;
    g_variant_get(request, "(^&ayu@ay)", &folder, &uidvalidity, &packed);
    g_autoptr(GArray) entries = wf_imap_entries_unpack(packed);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_ptr_array_set_size(texts, (gint)entries->len);
    if (!wf_imap_listing_read(wf_imap_listing_of(connection, folder), &connection->session,
                              uidvalidity, entries, texts, error))
        return NULL;
    g_auto(GVariantBuilder) reply = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(WF_IMAP_READ_REPLY));
    for (guint i = 0; i < texts->len; i++)
        g_variant_builder_add(&reply, "m@ay",
                              texts->pdata[i] ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING,
                                                                         texts->pdata[i], TRUE)
                                              : NULL);
    return g_variant_builder_end(&reply);
}

static const struct {
    const char *name, *type;
    WfImapAnswer *answer;
} requests[] = {
    {WF_IMAP_FOLDERS, "()", wf_imap_answer_folders},
    {WF_IMAP_LIST, WF_IMAP_LIST_REQUEST, answer_list},
    {WF_IMAP_READ, WF_IMAP_READ_REQUEST, answer_read},
    {WF_IMAP_MOVE, WF_IMAP_MOVE_REQUEST, wf_imap_answer_move},
    {WF_IMAP_CREATE, WF_IMAP_CREATE_REQUEST, wf_imap_answer_create},
    {WF_IMAP_REMOVE, WF_IMAP_REMOVE_REQUEST, wf_imap_answer_remove},
    {WF_IMAP_APPEND, WF_IMAP_APPEND_REQUEST, wf_imap_answer_append},
    {WF_IMAP_WAIT, "()", wf_imap_answer_wait},
};

static GVariant *keep_trying(WfImapConnection *connection, WfImapAnswer *answer, GVariant *request,
                             GError **error)
{
    WfImapSession *session = &connection->session;
    gint64 deadline = g_get_monotonic_time() + TRYING_MOST;
    connection->appended_from = 0;
    for (guint tries = 0;; tries++) {
        g_autoptr(GError) problem = NULL;
        GVariant *reply =
            wf_imap_session_open(session, &problem) ? answer(connection, request, &problem) : NULL;
        if (reply)
            return g_variant_ref_sink(reply);
        /* The pause ends early if the client has gone, or has stopped waiting. */
        if (!g_error_matches(problem, WF_ERROR, WF_ERROR_BUSY) || !session->reached ||
            tries == G_N_ELEMENTS(pauses) || g_get_monotonic_time() > deadline ||
            poll(&(struct pollfd){connection->client, POLLIN, 0}, 1, pauses[tries] * 1000) > 0) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return NULL;
        }
    }
}

static GVariant *answer(WfImapConnection *connection, const WfPacket *packet, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(requests); i++) {
        if (!g_str_equal(requests[i].name, packet->text))
            continue;
        g_autoptr(GVariant) request = g_variant_ref_sink(
            g_variant_new_from_bytes(G_VARIANT_TYPE(requests[i].type), packet->content, FALSE));
        return keep_trying(connection, requests[i].answer, request, error);
    }
    return g_variant_ref_sink(g_variant_new("()"));
}

/* Returns FALSE when the client has gone. With an `unusable` account, that is every answer. */
static gboolean serve_one(WfImapConnection *connection, int client, const GError *unusable)
{
    g_auto(WfPacket) request = {0};
    if (wf_channel_receive(client, &request, g_get_monotonic_time() + CLIENT_TIMEOUT) != 0)
        return FALSE;
    connection->client = client;
    g_autoptr(GError) error = unusable ? g_error_copy(unusable) : NULL;
    g_autoptr(GVariant) result = error ? NULL : answer(connection, &request, &error);
    g_auto(WfPacket) reply = {0};
    if (!error) {
        reply.content = g_variant_get_data_as_bytes(result);
    } else {
        const char *hint = wf_error_hint(error);
        reply = (WfPacket){.failed = TRUE,
                           .error_kind = error->code,
                           .text = g_strdup(error->message),
                           .content = hint ? g_bytes_new(hint, strlen(hint)) : NULL};
    }
    return wf_channel_send(client, &reply, WF_CHANNEL_FOREVER) == 0;
}

static GSocket *listen_if_shared(const char *url)
{
    g_autofree char *name = wf_imap_shared_name(url);
    if (!name)
        return NULL;
    g_autoptr(GSocketAddress) address =
        g_unix_socket_address_new_with_type(name, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT);
    g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
    return socket && g_socket_bind(socket, address, FALSE, NULL) && g_socket_listen(socket, NULL)
               ? g_steal_pointer(&socket)
               : NULL;
}

static void watch(GArray *watched, int fd)
{
    struct pollfd one = {fd, POLLIN, 0};
    g_array_append_val(watched, one);
}

static void admit(GArray *watched, int listener)
{
    int client = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (client >= 0 && wf_imap_peer_is_us(client))
        watch(watched, client);
    else if (client >= 0)
        close(client);
}

static void serve_all(WfImapConnection *connection, const char *url, int starter,
                      const GError *unusable)
{
    enum {
        STARTER,
        LISTENER,
        OTHERS
    };
    g_autoptr(GSocket) listener = listen_if_shared(url);
    g_autoptr(GArray) watched = g_array_new(FALSE, FALSE, sizeof(struct pollfd));
    watch(watched, starter);
    watch(watched, listener ? g_socket_get_fd(listener) : -1);
    for (;;) {
        if (poll((struct pollfd *)watched->data, watched->len, -1) < 0 && errno != EINTR)
            return;
        if (g_array_index(watched, struct pollfd, STARTER).revents &&
            !serve_one(connection, starter, unusable))
            return;
        for (guint i = watched->len; i-- > OTHERS;) {
            struct pollfd other = g_array_index(watched, struct pollfd, i);
            if (other.revents && !serve_one(connection, other.fd, unusable)) {
                close(other.fd);
                g_array_remove_index(watched, i);
            }
        }
        if (g_array_index(watched, struct pollfd, LISTENER).revents)
            admit(watched, g_socket_get_fd(listener));
    }
}

int wf_imap_serve(const char *url, int socket, WfPasswordFunc ask_password)
{
    g_autoptr(GError) unusable = NULL;
    g_autoptr(WfImapAccount) account = wf_imap_account_load(url, ask_password, &unusable);
    g_autoptr(GHashTable) listings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)wf_imap_listing_free);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    WfImapConnection connection = {.session.account = account,
                                   .listings = listings,
                                   .shared = shared,
                                   .shared_since = g_get_monotonic_time()};
    serve_all(&connection, url, socket, unusable);
    /* Nothing depends on the answer, so a dead connection need not hold up the end. */
    if (connection.session.imap)
        wf_imap_begin(&connection.session, "LOGOUT");
    wf_imap_session_drop(&connection.session);
    return EX_OK;
}
