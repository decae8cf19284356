/* Finding a message in a source by its id. An id comes from a message's content, so the finder
 * reads messages, but only those that it cannot rule out by their key or their time. */
#pragma once

#include "learner/digest.h"
#include "learner/source.h"
#include "learner/store/store.h"

typedef struct WfFinder WfFinder;

/* It lists each folder once. `txn`, which may be NULL, tells it what imports have read. */
WfFinder *wf_finder_new(const WfSource *source, WfTxn *txn);
void wf_finder_free(WfFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfFinder, wf_finder_free)

typedef struct {
    WfId id;
    const guint8 *key;       /* that it had when it was last listed, or NULL */
    gint64 earliest, latest; /* the span in which it was stored */
} WfSought;

/* A copy in the folder that no earlier call has returned, or NULL. It lasts as long as the finder.
 * `folder` may be NULL. */
const WfSourceMessage *wf_finder_take(WfFinder *finder, const WfSourceFolder *folder,
                                      const WfSought *sought);

/* Whether the folder holds a copy with this key. */
gboolean wf_finder_has_key(WfFinder *finder, const WfSourceFolder *folder, const guint8 *key);

/* Fails if a folder could not be listed, so that a message may have been missed. */
gboolean wf_finder_check(const WfFinder *finder, GError **error);
