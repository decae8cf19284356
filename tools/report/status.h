/* What a mailbox has learned, and how well it does. */
#pragma once

#include "learner/status.h"
#include "tools/report/figures.h"

/* `mailbox` is its name. */
json_t *wf_report_status(const char *mailbox, const WfMailboxStatus *status);
