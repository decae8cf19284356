/* CueFlik's metric learning: weights that draw each side's examples together and push all
 * examples apart. */
#pragma once

#include "learner/concept/concept.h"

/* Takes the units from all the references, and the weights from the first `examples` of them.
 * With too few examples to learn from, the weights are equal. */
void wf_metric_learn(WfMetric *metric, const WfReference *references, guint count, guint examples);

/* How much the yes examples differ from each other: about 1 for pictures that are picked at random
 * from mail, and 0 for copies. It does not depend on the other references. With fewer than two
 * such examples it is infinite, since nothing is known of it. */
double wf_metric_variety(const WfReference *references, guint count);

/* What wf_metric_learn() minimises. `examples` must outlive it. */
typedef struct WfObjective WfObjective;

WfObjective *wf_objective_new(const double units[WF_COMPONENTS], const WfReference *examples,
                              guint count);
void wf_objective_free(WfObjective *objective);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfObjective, wf_objective_free)

double wf_objective_value(const WfObjective *objective, const double weights[WF_COMPONENTS],
                          double gradient[WF_COMPONENTS]);
