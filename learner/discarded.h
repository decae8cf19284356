/* Looking for a message where no import does: in Junk, Trash, sent mail and drafts, and among the
 * messages that are marked as deleted. Those are the places where lost mail is most often found. */
#pragma once

#include "learner/recent.h"
#include "learner/source.h"

/* Of each folder, only so many such messages are read, newest first. */
#define WF_DISCARDED_READ_MOST 200U

typedef struct {
    const WfSourceFolder *folder;
    WfPresence presence;
    WfDigest *digest;
} WfDiscarded;

/* One of the three is set. */
typedef struct {
    const char *words; /* as for wf_recent() */
    const char *message_id;
    const WfDigest *kept; /* this very message; those that arrived nearest to it are read first */
} WfDiscardedQuery;

typedef struct {
    GArray *found;          /* WfDiscarded; a search for one message stops at the first */
    GPtrArray *partly_read; /* the WfSourceFolder that had more messages than were read */
} WfDiscardedSearch;

/* Searches an array of WfSource, which must outlive the result. It stores nothing. */
WfDiscardedSearch *wf_discarded_find(const GPtrArray *sources, const WfDiscardedQuery *query,
                                     GError **error);
void wf_discarded_search_free(WfDiscardedSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDiscardedSearch, wf_discarded_search_free)

/* Takes the messages that `known` also lists out of `found`. If such a message was thought to be
 * gone, `known` is told where it lies. */
void wf_discarded_merge(GArray *found, WfRecent *known);
