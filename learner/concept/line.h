/* Placing the line, which is the raw value above which a picture matches, and forecasting how well
 * it will do.
 *
 * A scorer gives each picture a raw value, which is about 0 for an ordinary picture and about 1 for
 * a copy of a yes example. Each function here takes one value or score for each reference. It must
 * be the one that the picture would get if it had been left out of training. */
#pragma once

#include "learner/concept/concept.h"

typedef struct {
    double centre; /* the raw value that scores a half */
    double spread; /* how fast scores leave a half */
} WfLine;

WfLine wf_line_place(WfScorer scorer, const double *values, const WfReference *references,
                     guint count);

/* Whether there are too few pictures besides the yes examples to tell what else mail will bring. */
gboolean wf_line_lacks_pool(const WfReference *references, guint count);

/* What would become of these pictures if they came in mail, and matched above `threshold`. Without
 * a pool it says nothing of wrong matches that can be trusted. */
WfForecast wf_line_forecast(WfScorer scorer, const double *scores, const WfReference *references,
                            guint count, double threshold);

/* Whether a concept with these scores may move mail, and if not, why. */
WfReadiness wf_line_readiness(WfScorer scorer, const double *scores, const WfReference *references,
                              guint count);
