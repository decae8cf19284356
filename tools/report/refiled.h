/* What was done to the mail itself: the folders that were created and the messages that moved. */
#pragma once

#include "learner/refile.h"
#include "tools/report/report.h"

json_t *wf_report_refiled(const WfRefiled *refiled);
void wf_refiled_remarks(WfRemarks *remarks, const WfRefiled *refiled, gboolean dry_run);
