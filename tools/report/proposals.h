/* Proposed folders, and what accepting them does. */
#pragma once

#include "learner/proposals.h"
#include "tools/report/report.h"

json_t *wf_report_proposal(const WfProposal *proposal);

/* A new sentence: its rules in plain words. */
char *wf_proposal_text(const WfProposal *proposal);

/* What the proposals cover between them, or why there are none. */
void wf_proposals_remarks(WfRemarks *remarks, const WfProposals *proposals);

/* `chosen` are the WfProposal that were accepted, and `refiled` is what came of it. */
void wf_accepted_remarks(WfRemarks *remarks, const WfProposals *proposals, const GPtrArray *chosen,
                         const WfRefiled *refiled, gboolean dry_run);
