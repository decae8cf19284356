/* Looking for a message where no import does: in Junk, Trash, sent mail and drafts, and among the
 * messages that are marked as deleted. Those are the places where lost mail is most often found. */
#pragma once

#include "learner/recent.h"
#include "learner/source.h"

/* Of each folder, only the newest so many such messages are read. */
#define WF_DISCARDED_READ_MOST 200U

typedef struct {
    const WfSourceFolder *folder;
    WfPresence presence;
    WfDigest *digest;
} WfDiscarded;

/* A new array of WfDiscarded, each folder's newest first: the messages that have all the `words`,
 * as for wf_recent(), and that have this Message-ID. Either may be NULL. It stores nothing. */
GArray *wf_discarded_find(const WfSource *source, const char *words, const char *message_id,
                          GError **error);

/* Takes the messages that `known` also lists out of `found`. If such a message was thought to be
 * gone, `known` is told where it lies. */
void wf_discarded_merge(GArray *found, WfRecent *known);
