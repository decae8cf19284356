/* A trial run on a mailbox. */
#pragma once

#include "learner/evaluation.h"
#include "tools/report/figures.h"

/* For one of the evaluation's methods. */
json_t *wf_report_evaluation(const WfEvaluation *evaluation, const WfMethodScore *trial);
