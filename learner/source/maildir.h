/* One Maildir folder. */
#pragma once

#include "learner/source.h"

gboolean wf_is_maildir(const char *path);

/* Whether its messages lie behind a link, and so may be anyone's. */
gboolean wf_maildir_is_linked(const char *path);

/* Whether the IMAP server lets other users read it. */
gboolean wf_maildir_is_shared(const char *path);

/* Appends a WfSourceMessage for each regular file of cur/ and new/. */
gboolean wf_maildir_list(const char *path, GArray *messages, GError **error);
