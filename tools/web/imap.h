/* Checking a password by logging in to the site's IMAP server. */
#pragma once

#include <glib.h>

/* Once, before any thread starts. */
gboolean wf_imap_init(GError **error);

/* A refusal of the name or password is WF_ERROR_PERMISSION, a server that takes no password from us
 * WF_ERROR_CONFIG, and an outage WF_ERROR_IO. Unless the server is on this machine, TLS is
 * required. */
gboolean wf_imap_check(const char *url, const char *user, const char *password, GError **error);

/* Whether the URL's host is this machine. */
gboolean wf_url_is_local(const char *url);
