/* An import compares where it found mail with where the store says that the mail lay before. If we
 * recorded a move of ours between those two steps, it would look as if the user had moved the
 * message back. So whoever records where mail lies holds this lock from first looking at the
 * mailbox to the last commit. Take it before the writer's lock. */
#pragma once

#include "learner/mailbox.h"

typedef struct WfPlacesLock WfPlacesLock;

/* Waits for its turn. A mailbox that is not enrolled needs none, and gets one at once. */
WfPlacesLock *wf_places_lock(const WfMailbox *mailbox, GError **error);
void wf_places_unlock(WfPlacesLock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPlacesLock, wf_places_unlock)
