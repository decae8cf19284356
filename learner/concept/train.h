/* From examples to a concept, and how good that concept is. */
#pragma once

#include "learner/concept/concept.h"

/* Trains a concept. `references` holds the examples first and then unmarked pictures; their
 * coefficients are ignored. Unless it is NULL, `held_out` receives the score that each reference
 * would get if it were left out of training. */
WfConcept *wf_concept_train(const WfReference *references, guint count, WfScorer scorer,
                            double *held_out);

/* Of all the pairs of a yes and a no, the share in which the yes scores higher: 1 is perfect and
 * a half is chance. Negative when a side has no example. */
double wf_scores_quality(const double *scores, const WfReference *examples, guint count);

/* Says what share of the difference between the yes examples and the other pictures is due to
 * colour, to texture and to layout. The shares add up to 1. */
void wf_concept_shares(const WfConcept *concept, double shares[WF_QUALITIES]);
