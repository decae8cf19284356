/* The decoder's cage. */
#pragma once

#include <glib.h>

/* The memory that decoding may take: enough for a progressive JPEG at the pixel limit. */
#define WF_SANDBOX_MEMORY_MAX (G_GUINT64_CONSTANT(2) << 30)

/* From here on the process, all its threads included, can compute and talk over its standard
 * input. It cannot open a file, make a socket, start a program or signal another process: such
 * calls fail with EPERM. FALSE when the system cannot do that, and nothing may then be decoded. */
gboolean wf_sandbox_enter(void);
