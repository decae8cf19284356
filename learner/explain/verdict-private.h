#pragma once

#include "learner/core/decision.h"
#include "learner/verdict.h"

WfVerdict *wf_verdict_of(const WfSnapshot *snapshot, const WfDecision *decision);
