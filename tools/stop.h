/* Ending a command that runs until it is told to stop. */
#pragma once

#include <glib.h>

/* From now on SIGTERM, SIGINT and SIGHUP make the returned descriptor readable. A program that is
 * still running a few seconds later, or gets a second signal, exits with status 0 wherever it is.
 * Returns -1 on failure. */
int wf_stop_on_signal(GError **error);

/* Waits for such a signal, at most so long, and returns whether one has come. */
gboolean wf_stop_wait(guint milliseconds);
