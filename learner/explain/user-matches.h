/* How to say what the user's own rule or keywords found in a message. */
#pragma once

#include "learner/core/decision.h"

/* A new clause for the rule that fired: it is from ana@example.net and mentions "launch". */
char *wf_describe_matched_rule(const WfDecision *decision);

/* What the keywords for the guess found, or with a negative `sign` those that weakened the folder
 * which it displaced. A new string that can follow "it", or NULL if there are none. `count`
 * receives how many. */
char *wf_describe_matched_keywords(const WfDecision *decision, int sign, guint *count);

/* Removes from these WfFeature what the keywords for the guess have said already. */
void wf_drop_matched_clues(const WfDecision *decision, GPtrArray *clues);
