/* Finds and names the folders of a mailbox on disk. */
#pragma once

#include "learner/source.h"

/* A new array of WfSourceFolder, in no order: those at or below `path`, which is absolute and
 * free of links. */
GPtrArray *wf_tree_folders(const char *path, GError **error);
