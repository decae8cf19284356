/* Waiting for a mailbox on disk to change, with inotify(7). */
#pragma once

#include "learner/source.h"

typedef struct WfFileWatch WfFileWatch;

WfFileWatch *wf_file_watch_new(GError **error);
void wf_file_watch_free(WfFileWatch *watch);

/* As wf_source_wait(). It first begins to watch those of the source's folders that are new. */
gboolean wf_file_watch_wait(WfFileWatch *watch, const WfSource *source, int stop_fd,
                            guint milliseconds, WfSourceChanges *changes, GError **error);
