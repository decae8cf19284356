/* The user's keywords as constraints, which is what they are under the method bayes. */
#pragma once

#include "learner/core/user-rules.h"
#include "learner/method/bayes-constraints.h"

/* The feature that the keyword is, or a key of its own if bayes counts no such thing. */
guint64 wf_keyword_key(const WfKeyword *keyword);

/* Solves them for the model as it now is. Under another method it does nothing. */
void wf_constraints_solve(WfSnapshot *snapshot);

/* A sentence that says which of the keyword's constraints does not hold; NULL if all do. */
const char *wf_constraints_unmet(const WfSnapshot *snapshot, const WfKeyword *keyword);
