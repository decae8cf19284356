/* What a refiling tells the store beside its moves: rules, mail to leave in the inbox, and to begin
 * filing. They are packed so that they can go into the open log, and outlast a crash. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/refile.h"

/* A new value, which is not floating. */
GVariant *wf_instructions_pack(const WfRefiling *refiling);

gboolean wf_instructions_follow(WfSnapshot *snapshot, GVariant *instructions, GError **error);
