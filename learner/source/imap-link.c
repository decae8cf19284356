#include "learner/source/imap-link.h"

#include "learner/base/channel.h"
#include "learner/error.h"
#include "learner/helper.h"
#include "learner/imap.h"
#include "learner/source/imap-protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gunixsocketaddress.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* The socket to each account's helper, by URL. A helper ends when its socket closes. */
static GHashTable *sockets;
static pid_t sockets_owner; /* a forked worker inherits the table, but not the descriptors */
static GMutex lock;

static gboolean never_ask;

void wf_imap_never_ask(void)
{
    never_ask = TRUE;
}

static int join_helper(const char *url)
{
    g_autofree char *name = wf_imap_shared_name(url);
    if (!name)
        return -1;
    g_autoptr(GSocketAddress) address =
        g_unix_socket_address_new_with_type(name, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT);
    g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
    return socket && g_socket_connect(socket, address, NULL, NULL) &&
                   wf_imap_peer_is_us(g_socket_get_fd(socket))
               ? fcntl(g_socket_get_fd(socket), F_DUPFD_CLOEXEC, 0)
               : -1;
}

static int start_helper(const char *url, GError **error)
{
    g_autofree char *program = wf_helper_path(WF_IMAP_HELPER);
    if (!g_file_test(program, G_FILE_TEST_IS_EXECUTABLE)) {
        wf_fail(error, WF_ERROR_CONFIG, "this whyfolder was built without IMAP: there is no %s",
                program);
        return -1;
    }
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        wf_fail_errno(error, errno, "cannot start %s", program);
        return -1;
    }
    /* It keeps standard error, on which the user's password command may have something to say. */
    const char *command[] = {program, url, never_ask ? WF_IMAP_NEVER_ASK : NULL, NULL};
    gboolean started =
        g_spawn_async_with_fds(NULL, (char **)command, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                               NULL, ends[1], -1, -1, error);
    close(ends[1]);
    if (!started)
        close(ends[0]);
    return started ? ends[0] : -1;
}

static int socket_for(const char *url, GError **error)
{
    if (sockets_owner != getpid()) {
        g_clear_pointer(&sockets, g_hash_table_unref);
        sockets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        sockets_owner = getpid();
    }
    void *known;
    if (g_hash_table_lookup_extended(sockets, url, NULL, &known))
        return GPOINTER_TO_INT(known);
    int socket = join_helper(url);
    if (socket < 0)
        socket = start_helper(url, error);
    if (socket >= 0)
        g_hash_table_insert(sockets, g_strdup(url), GINT_TO_POINTER(socket));
    return socket;
}

/* The next request starts a new helper. */
static gboolean lose_helper(const char *url, int socket, GError **error)
{
    if (g_hash_table_remove(sockets, url))
        close(socket);
    return wf_fail(error, WF_ERROR_BUSY, "the program that was connected to %s has ended", url);
}

static gboolean send_request(const char *url, int socket, const char *name, GVariant *request,
                             GError **error)
{
    g_autoptr(GBytes) content = request ? g_variant_get_data_as_bytes(request) : NULL;
    const WfPacket packet = {.text = (char *)name, .content = content};
    return wf_channel_send(socket, &packet, WF_CHANNEL_FOREVER) == 0 ||
           lose_helper(url, socket, error);
}

/* It sets no deadline: the helper has its own for the server, and may be waiting for the user. */
static GVariant *receive_reply(const char *url, int socket, const char *type, GError **error)
{
    g_auto(WfPacket) reply = {0};
    if (wf_channel_receive(socket, &reply, WF_CHANNEL_FOREVER) != 0) {
        lose_helper(url, socket, error);
        return NULL;
    }
    if (!reply.failed)
        return g_variant_ref_sink(
            g_variant_new_from_bytes(G_VARIANT_TYPE(type), reply.content, FALSE));
    gsize size;
    const char *bytes = g_bytes_get_data(reply.content, &size);
    g_autofree char *hint = size ? g_strndup(bytes, size) : NULL;
    wf_fail_hint(error, MIN(reply.error_kind, WF_ERROR_CRASHED), hint, "%s", reply.text);
    return NULL;
}

GVariant *wf_imap_ask(const char *url, const char *name, GVariant *request, const char *reply_type,
                      GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(GVariant) owned = request ? g_variant_ref_sink(request) : NULL;
    int socket = socket_for(url, error);
    return socket >= 0 && send_request(url, socket, name, owned, error)
               ? receive_reply(url, socket, reply_type, error)
               : NULL;
}

gboolean wf_imap_wait(const char *url, int stop_fd, guint milliseconds, WfSourceChanges *changes,
                      GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    int socket = socket_for(url, error);
    if (socket < 0 || !send_request(url, socket, WF_IMAP_WAIT, NULL, error))
        return FALSE;
    struct pollfd watched[] = {{socket, POLLIN, 0}, {stop_fd, POLLIN, 0}};
    poll(watched, G_N_ELEMENTS(watched), (int)MIN(milliseconds, G_MAXINT));
    if (!send_request(url, socket, WF_IMAP_NOTHING, NULL, error))
        return FALSE;
    g_autoptr(GVariant) waited = receive_reply(url, socket, WF_IMAP_WAIT_REPLY, error);
    if (waited)
        *changes = g_variant_get_uint32(waited);
    if (g_hash_table_contains(sockets, url)) {
        G_GNUC_UNUSED g_autoptr(GVariant) nothing = receive_reply(url, socket, "()", NULL);
    }
    return waited != NULL;
}
