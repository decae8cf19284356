/* The socket on which the mail server reaches us. */
#pragma once

#include "learner/settings.h"

#include <sys/types.h>

typedef struct {
    char *path;
    uid_t owner;
    gid_t group; /* -1 leaves it as it is made */
    mode_t mode;
} WfListener;

/* Checks all that can be checked without touching the socket. `address` is "unix:PATH". */
WfListener *wf_listener_new(const WfSettings *settings, const char *address, GError **error);
void wf_listener_free(WfListener *listener);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfListener, wf_listener_free)

/* Makes libmilter listen on the socket, replacing one that an earlier milter left behind. Fails
 * with WF_ERROR_BUSY if a milter still answers there. Call this after the filter is registered, and
 * before any thread starts. */
gboolean wf_listener_open(const WfListener *listener, GError **error);
