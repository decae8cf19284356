/* Dropping the text of mail that the user has deleted, without unlearning it. */
#pragma once

#include "learner/core/snapshot.h"

/* Keeps only the sender and the list of the example's digest and, if it teaches anything, its
 * fingerprint (store/fingerprints.h). */
void wf_expire(WfSnapshot *snapshot, WfExample *example);
