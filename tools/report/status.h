/* What a mailbox has learned, and how well it does. */
#pragma once

#include "learner/status.h"
#include "tools/report/figures.h"

/* `mailbox` is its name. */
json_t *wf_report_status(const char *mailbox, const WfMailboxStatus *status);

/* How well it has done lately. */
void wf_status_record_remarks(WfRemarks *remarks, const WfMailboxStatus *status);
