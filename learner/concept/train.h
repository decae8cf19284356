/* From examples to a concept, and how good that concept is. */
#pragma once

#include "learner/concept/concept.h"

/* `references` are the examples, then unlabelled pictures; their `say` is not read. Unless it is
 * NULL, `held_out` receives for each reference the score it would get had it not been given. */
WfConcept *wf_concept_train(const WfReference *references, guint count, WfScorer scorer,
                            double *held_out);

/* Of all the pairs of a yes and a no, the share in which the yes scores higher: 1 is perfect and
 * a half is chance. Negative when a side has no example. */
double wf_scores_quality(const double *scores, const WfReference *examples, guint count);

/* How much of the gap between the yes examples and the others each quality makes: 1 in all. */
void wf_concept_shares(const WfConcept *concept, double shares[WF_QUALITIES]);
