/* Judging a message that is on its way to the user, where nothing may hold it up. */
#pragma once

#include "learner/stamp.h"
#include "tools/command.h"

#include <sys/types.h>

/* Shorter than the 10 s after which Dovecot gives up on a program. */
#define WF_DELIVERY_SECONDS 7

/* Prepares the call and judges, both in a worker process, so that neither a bad setting, a crash
 * nor a hang can cost the message. NULL means no headers: the user is not enrolled, or the cause
 * has gone to standard error. `asker` is the system user who wants the verdict. Only root and the
 * service account may ask for a mailbox that is not their own. */
WfStamp *wf_delivery_judge(WfCall *call, uid_t asker, GBytes *message);
