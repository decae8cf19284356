/* Lets the milter connect to itself. */
#pragma once

#include <glib.h>

/* Keeps hold of the socket's file. Call it before giving up privileges, since the account may have
 * no way through the socket's directory. */
gboolean wf_own_socket_hold(const char *path, GError **error);

/* A new connection, or -1 with errno set. That is EACCES if the settings give the socket to another
 * owner and group than ours. It may wait while the milter accepts no connections. */
int wf_own_socket_connect(void);
