/* The milter's log: standard error, which a service manager collects. */
#pragma once

#include <glib.h>

/* Writes one line, whole even among threads, with any control character in it escaped. */
void wf_log(const char *format, ...) G_GNUC_PRINTF(1, 2);
