/* A directory with a file for each message: MH's numbers, or files that end in .eml. */
#pragma once

#include "learner/source.h"

/* Whether the regular file `entry` is such a message. */
gboolean wf_loose_is_message(const char *directory, const char *entry);

/* Appends a WfSourceMessage for each. */
gboolean wf_loose_list(const char *directory, GArray *messages, GError **error);

/* Sets the flags of a message that is a whole file from the headers that mail programs add. */
void wf_loose_read_flags(WfSourceMessage *message);
