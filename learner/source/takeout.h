/* Google Takeout exports Gmail as mbox files in which each message names its labels in a header. */
#pragma once

#include "learner/source.h"

/* If the mbox at `path` is such a file, adds its messages to a WfSourceFolder for each label and
 * returns TRUE. `labels` maps names to the folders that other files have added to `folders`. */
gboolean wf_takeout_add(const char *path, GHashTable *labels, GPtrArray *folders);
