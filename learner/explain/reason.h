/* The one sentence that says why. */
#pragma once

#include "learner/core/decision.h"

/* A new string. It quotes this message as the message spells it, and quotes no other. */
char *wf_reason(const WfSnapshot *snapshot, const WfDecision *decision);
