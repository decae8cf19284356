#pragma once

#include "learner/ops/import/scan.h"

/* For a scan whose places are committed. The mail has been learned by then, so a failure is only
 * noted among the report's problems, and the next import tries again. */
void wf_scan_follow_pictures(WfScan *scan, WfMailbox *mailbox, WfProgressFunc progress);
