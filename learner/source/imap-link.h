/* Starting an account's helper, and putting the requests of imap-protocol.h to it. */
#pragma once

#include "learner/source.h"

/* Returns the reply, as a GVariant of `reply_type`. It takes `request` if that is floating. Calls
 * from several threads take turns. */
GVariant *wf_imap_ask(const char *url, const char *name, GVariant *request, const char *reply_type,
                      GError **error);

/* Does what wf_source_wait() does. */
gboolean wf_imap_wait(const char *url, int stop_fd, guint milliseconds, WfSourceChanges *changes,
                      GError **error);
