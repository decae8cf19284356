/* Finishing what a command has printed. */
#pragma once

#include <glib.h>

/* Ends the process quietly, by SIGPIPE, as befits one whose output head(1) has stopped reading. */
void wf_end_unread(void);

/* Writes out what was printed, or ends in that way if nobody reads it. */
gboolean wf_flush_output(GError **error);
