/* Lets the milter connect to itself. */
#pragma once

#include <glib.h>

/* Keeps a handle on the socket's file. Call this before giving up privileges, because the service
 * account may not be allowed to enter the socket's directory. */
gboolean wf_own_socket_hold(const char *path, GError **error);

/* A new connection, or -1 with errno set. That is EACCES if the settings give the socket to another
 * owner and group than ours. It may wait while the milter accepts no connections. */
int wf_own_socket_connect(void);
