/* Cuts off connections that take too long. libmicrohttpd's own timeout starts again with every
 * byte, so a trickle would hold a connection for ever. Safe in any thread. */
#pragma once

#include <glib.h>

typedef struct WfWatchdog WfWatchdog;

/* It checks once a second, in the main loop. */
WfWatchdog *wf_watchdog_new(void);
void wf_watchdog_free(WfWatchdog *watchdog);

/* Gives a socket WF_WEB_TRANSFER_SECONDS_MAX from now. Release it before it is closed. */
void wf_watchdog_watch(WfWatchdog *watchdog, int socket);
void wf_watchdog_release(WfWatchdog *watchdog, int socket);
