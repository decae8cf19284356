/* Finding the files and messages that a path stands for. */
#pragma once

#include "learner/source.h"

/* A file, or one message of a mailbox. */
typedef struct {
    guint argument;          /* which of the paths it came from */
    const WfSource *source;  /* NULL for a file */
    WfSourceMessage message; /* of a file, only the path */
} WfWalkItem;

typedef struct {
    GArray *items; /* WfWalkItem, in a repeatable order */
    GPtrArray *sources, *listings;
    GStringChunk *paths;
} WfWalk;

/* A path that does not exist is an error. What cannot be read within a directory adds a line to
 * `skipped`. Hidden files, links to directories and a mailbox's trash and junk are passed over. */
WfWalk *wf_walk(char **paths, GPtrArray *skipped, GError **error);
void wf_walk_free(WfWalk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfWalk, wf_walk_free)
