/* A data file starts with two header pages, which describe its two newest states. They have no
 * checksum, and LMDB believes whichever claims to be newer. So a damaged header could silently undo
 * the last change, or have the next one written over sound records. */
#pragma once

#include <glib.h>

/* Whether the two headers of an open data file agree with themselves and with each other. If
 * so, `bytes` receives the length that they say the file has at least. */
gboolean wf_headers_are_sound(int fd, guint64 *bytes);
