/* Keeping the model in step with the examples. */
#pragma once

#include "learner/core/decision.h"

/* Takes out and learns again each example that was relabelled, or replays them all in order of
 * arrival, as `snapshot->replay` allows. */
gboolean wf_training_catch_up(WfSnapshot *snapshot, GError **error);

/* Makes the model afresh from the newest `most` examples, in order of arrival. */
gboolean wf_training_replay(WfSnapshot *snapshot, guint most, GError **error);

/* Brings up to date what depends on all the lessons at once: rules, or solved constraints. */
void wf_training_refresh(WfSnapshot *snapshot, WfRefresh when);

/* Whether an example teaches anything. Mail that we filed does only once the user has read it
 * there. */
gboolean wf_example_is_learnable(const WfSnapshot *snapshot, const WfExample *example);

/* Learns these WfExample, in this order. None of them may have a lesson yet. */
gboolean wf_training_learn(WfSnapshot *snapshot, const GPtrArray *examples, GError **error);

/* Learns an example that has just been decided on, as a trial does after judging it. */
void wf_training_learn_decided(WfSnapshot *snapshot, const WfExample *example,
                               const WfDecision *decision);
