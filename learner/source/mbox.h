/* One mbox file. */
#pragma once

#include "learner/source.h"

/* Fails, naming the cause, unless the file is empty or starts as an mbox does. */
gboolean wf_mbox_check(const char *path, GError **error);

/* Appends a WfSourceMessage for each message, in little memory whatever the file's size. */
gboolean wf_mbox_list(const char *path, GArray *messages, GError **error);

/* Reads a listed message from the open file, less its "From " line and the quoting of others. */
GByteArray *wf_mbox_read(int fd, const WfSourceMessage *message, GError **error);
