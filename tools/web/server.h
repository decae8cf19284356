/* HTTP, by libmicrohttpd: a thread for each connection, and the limits on requests. */
#pragma once

#include "tools/web/site.h"

typedef struct WfServer WfServer;

/* Returns a socket that listens on 127.0.0.1, or -1. A `port` of 0 receives a free one. */
int wf_server_listen(guint *port, GError **error);

/* Takes the socket. The main loop must run while it serves. */
WfServer *wf_server_start(WfSite *site, int socket, GError **error);

/* Waits for the requests that are being answered. */
void wf_server_stop(WfServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfServer, wf_server_stop)
