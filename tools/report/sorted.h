#pragma once

#include "learner/sort.h"
#include "tools/report/report.h"

json_t *wf_report_sorted(const WfSortedMessage *message);
