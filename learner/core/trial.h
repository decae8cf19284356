/* Judging a change by the user's recent mail. The last lessons are taken out of the model and then
 * learned again in order, each message being judged first: once with the change and once without.
 * Running uses a snapshot up, so it must not be committed. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/preview.h"

typedef struct WfTrial WfTrial;

/* Picks the messages, from a snapshot that is not yet changed. */
WfTrial *wf_trial_new(WfSnapshot *snapshot);
void wf_trial_free(WfTrial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfTrial, wf_trial_free)

/* Runs on that snapshot, now changed. A message whose own label the change touched is left out. */
gboolean wf_trial_run_changed(WfTrial *trial, WfSnapshot *snapshot, GError **error);

/* Then runs on an unchanged one, and says how the two differ. */
gboolean wf_trial_compare(WfTrial *trial, WfSnapshot *snapshot, WfPreview *preview, GError **error);
