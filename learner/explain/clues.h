/* The few things in a message that counted most for the guess. */
#pragma once

#include "learner/core/decision.h"

/* A new array of the decision's own WfFeature, in the order of wf_shares_of(), so that the
 * reason and the longer explanation name the same things first. It leaves out what the user has
 * made a keyword of another folder. */
GPtrArray *wf_clues_find(const WfModel *model, const WfDecision *decision);

/* The same for what the rule which fired asks for. Words that say little are there only if it asks
 * for nothing better. */
GPtrArray *wf_clues_of_rule(const WfDecision *decision);

/* Removes the clues that come from the sender's address; FALSE if there were none. */
gboolean wf_clues_take_sender(GPtrArray *clues);

/* Whether a keyword's match takes in one of the decision's own features. */
gboolean wf_hit_covers(const WfDecision *decision, const WfKeywordHit *hit,
                       const WfFeature *feature);
