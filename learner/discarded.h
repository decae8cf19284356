/* Looking for a message in Junk and Trash. No import reads those, but they are where lost mail is
 * most often found. */
#pragma once

#include "learner/digest.h"
#include "learner/source.h"

/* Of each such folder, only the newest so many messages are read. */
#define WF_DISCARDED_READ_MOST 200U

typedef struct {
    const WfSourceFolder *folder;
    WfDigest *digest;
} WfDiscarded;

/* A new array of WfDiscarded, each folder's newest first: the messages that have all the `words`,
 * as for wf_recent(), and that have this Message-ID. Either may be NULL. It stores nothing. */
GArray *wf_discarded_find(const WfSource *source, const char *words, const char *message_id,
                          GError **error);
