/* The page that shows what a change would do, with the form that then makes it. */
#pragma once

#include "tools/web/change.h"

/* `last` is the number of the newest change in the history. */
gboolean wf_preview_show(const WfChange *change, guint last);
