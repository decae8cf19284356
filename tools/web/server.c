#include "tools/web/server.h"

#include "tools/web/limits.h"
#include "tools/web/router.h"
#include "tools/web/watchdog.h"

#include <errno.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <unistd.h>

typedef struct MHD_Connection Connection;

struct WfServer {
    WfSite *site;
    WfWatchdog *watchdog;
    struct MHD_Daemon *daemon;
};

typedef struct {
    char *target;
    GString *body; /* NULL until the head has passed */
} Arrival;

static const char *const safeguards[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Vary", "Cookie"},
    {"X-Content-Type-Options", "nosniff"},
};

static int socket_of(Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static const char *header(Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_reply(Connection *connection, const WfHttpReply *reply)
{
    gsize size = 0;
    const void *bytes = reply->body ? g_bytes_get_data(reply->body, &size) : "";
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    const char *const own[][2] = {
        {"Cache-Control", reply->lasting ? "private, max-age=600" : "no-store"},
        {"Content-Type", reply->type},
        {"Location", reply->location},
        {"Set-Cookie", reply->cookie},
        {"Allow", reply->status == WF_HTTP_BAD_METHOD ? "GET, HEAD, POST" : NULL},
    };
    for (guint i = 0; i < G_N_ELEMENTS(own); i++)
        if (own[i][1])
            MHD_add_response_header(response, own[i][0], own[i][1]);
    for (guint i = 0; i < G_N_ELEMENTS(safeguards); i++)
        MHD_add_response_header(response, safeguards[i][0], safeguards[i][1]);
    enum MHD_Result result = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result refuse(Connection *connection, WfHttpStatus status, const char *text)
{
    g_autoptr(GBytes) body = g_bytes_new_static(text, strlen(text));
    WfHttpReply reply = {.status = status, .type = "text/plain; charset=utf-8", .body = body};
    return send_reply(connection, &reply);
}

/* Whatever is refused here is refused before its body is read. */
static enum MHD_Result check_head(Connection *connection, const char *method, Arrival *arrival)
{
    if (!g_strv_contains((const char *[]){"GET", "HEAD", "POST", NULL}, method))
        return refuse(connection, WF_HTTP_BAD_METHOD, "That method is not served.\n");
    if (strlen(arrival->target) > WF_WEB_ADDRESS_BYTES_MAX)
        return refuse(connection, WF_HTTP_ADDRESS_TOO_LONG, "That address is too long.\n");
    if (header(connection, "Transfer-Encoding"))
        return refuse(connection, WF_HTTP_NO_LENGTH, "A form must state its length.\n");
    const char *length = header(connection, "Content-Length");
    if (length && g_ascii_strtoull(length, NULL, 10) > WF_WEB_FORM_BYTES_MAX)
        return refuse(connection, WF_HTTP_TOO_LARGE, "That form is too large.\n");
    arrival->body = g_string_new("");
    return MHD_YES;
}

static enum MHD_Result answer(WfServer *server, Connection *connection, const char *method,
                              const Arrival *arrival)
{
    g_auto(WfRequest) request = {.site = server->site};
    request.http = (WfHttpRequest){
        .posted = g_str_equal(method, "POST"),
        .target = arrival->target,
        .host = header(connection, "Host"),
        .origin = header(connection, "Origin"),
        .client = header(connection, "X-Real-IP"), /* only the proxy can reach us from outside */
        .session_cookie =
            MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, WF_SESSION_COOKIE),
        .sign_in_cookie =
            MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, WF_SIGN_IN_COOKIE),
        .body = arrival->body,
    };
    wf_watchdog_release(server->watchdog, socket_of(connection));
    wf_route(&request);
    wf_watchdog_watch(server->watchdog, socket_of(connection));
    return send_reply(connection, &request.reply);
}

/* Called for the head, for each piece of the body, and once more at the end. */
static enum MHD_Result on_request(void *server, Connection *connection,
                                  G_GNUC_UNUSED const char *path, const char *method,
                                  G_GNUC_UNUSED const char *version, const char *piece,
                                  size_t *size, void **state)
{
    Arrival *arrival = *state;
    if (!arrival->body)
        return check_head(connection, method, arrival);
    if (*size == 0)
        return answer(server, connection, method, arrival);
    g_string_append_len(arrival->body, piece, (gssize)*size);
    *size = 0;
    return MHD_YES;
}

static void *on_target(G_GNUC_UNUSED void *server, const char *target,
                       G_GNUC_UNUSED Connection *connection)
{
    Arrival *arrival = g_new0(Arrival, 1);
    arrival->target = g_strdup(target ? target : "");
    return arrival;
}

static void on_completion(void *server, Connection *connection, void **state,
                          enum MHD_RequestTerminationCode how)
{
    Arrival *arrival = g_steal_pointer(state);
    if (how == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        wf_watchdog_watch(((WfServer *)server)->watchdog, socket_of(connection));
    if (!arrival)
        return;
    if (arrival->body)
        g_string_free(arrival->body, TRUE);
    g_free(arrival->target);
    g_free(arrival);
}

static void on_connection(void *server, Connection *connection, G_GNUC_UNUSED void **state,
                          enum MHD_ConnectionNotificationCode event)
{
    WfWatchdog *watchdog = ((WfServer *)server)->watchdog;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        wf_watchdog_watch(watchdog, socket_of(connection));
    else
        wf_watchdog_release(watchdog, socket_of(connection));
}

int wf_server_listen(guint *port, GError **error)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, (struct sockaddr *)&address, size) == 0 && listen(fd, SOMAXCONN) == 0 &&
        getsockname(fd, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return fd;
    }
    wf_fail_errno(error, errno, "cannot listen on port %u of 127.0.0.1", *port);
    if (fd >= 0)
        close(fd);
    return -1;
}

WfServer *wf_server_start(WfSite *site, int socket, GError **error)
{
    g_autoptr(WfServer) server = g_new(WfServer, 1);
    *server = (WfServer){site, wf_watchdog_new(), NULL};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, WF_WEB_CONNECTIONS_MAX, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, WF_WEB_HEAD_BYTES_MAX, NULL},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_target, server},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completion, server},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_END, 0, NULL},
    };
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, server, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    if (server->daemon)
        return g_steal_pointer(&server);
    wf_fail_errno(error, errno, "cannot start the web server");
    return NULL;
}

void wf_server_stop(WfServer *server)
{
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    wf_watchdog_free(server->watchdog);
    g_free(server);
}
