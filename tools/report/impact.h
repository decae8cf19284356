/* What feedback does to the message that it was given about. */
#pragma once

#include "learner/impact.h"
#include "tools/report/report.h"

json_t *wf_report_impact(const WfImpact *impact);

/* A new phrase for one side of the comparison: "Travel (92% sure)". */
char *wf_impact_side_text(const WfVerdict *verdict);

/* Says so if the feedback is not enough, and why not. */
void wf_impact_remarks(WfRemarks *remarks, const WfImpact *impact);

/* New sentences on what a remedy is, and on what other mail it would reach. */
char *wf_remedy_text(const WfRemedy *remedy);
