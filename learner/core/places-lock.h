/* An import compares where mail lay when it looked with where the store says that it lay before. A
 * move that we recorded in between would look like a move back. So whoever records where mail lies
 * holds this lock from first looking to last commit. It comes before the writer's lock. */
#pragma once

#include "learner/mailbox.h"

typedef struct WfPlacesLock WfPlacesLock;

/* Waits for its turn. A mailbox that is not enrolled needs none, and gets one at once. */
WfPlacesLock *wf_places_lock(const WfMailbox *mailbox, GError **error);
void wf_places_unlock(WfPlacesLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPlacesLock, wf_places_unlock)
