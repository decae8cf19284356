/* Gets verdicts from worker processes. The milter's own process parses no mail and opens no store,
 * so neither a message nor a damaged store can stop it from removing forged headers. */
#pragma once

#include "learner/seal.h"
#include "learner/settings.h"
#include "learner/workers.h"

/* How long a message waits for a free worker, and then for that worker's verdict. Together they
 * must stay below the ten seconds that whyfolder.m4 tells Sendmail to wait for us. */
#define WF_SORTER_WAIT_SECONDS 2
#define WF_SORTER_WORK_SECONDS 7

/* Call it after giving up privileges, and before any thread starts. */
WfWorkers *wf_sorter_start(const WfSettings *settings, GError **error);

/* The verdict by the named mailbox's store as it is on disk now. Safe in any thread. Fails with
 * WF_ERROR_NO_USER for a mailbox that is not enrolled, and with WF_ERROR_BUSY when time runs out.

 * `content` may be NULL, which spares the worker a second reading of the message. */
WfStamp *wf_sorter_judge(WfWorkers *workers, const char *mailbox, GBytes *message,
                         WfContentHash *content, GError **error);
