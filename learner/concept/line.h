/* Where the line for a match lies, and what to expect of it.
 *
 * A scorer gives each picture a raw value, which is about 0 for an ordinary picture and about 1 for
 * a copy of a yes example. Each function here takes a number for each reference, as it would be had
 * that picture not been given. */
#pragma once

#include "learner/concept/concept.h"

typedef struct {
    double centre; /* the raw value that scores a half */
    double spread; /* how fast scores leave a half */
} WfLine;

WfLine wf_line_place(const double *values, const WfReference *references, guint count);

/* What would become of these pictures if they came in mail, and matched above `threshold`. */
WfForecast wf_line_forecast(const double *scores, const WfReference *references, guint count,
                            double threshold);

/* Whether a concept with these scores may move mail, and if not, why. */
WfReadiness wf_line_readiness(const double *scores, const WfReference *references, guint count);
