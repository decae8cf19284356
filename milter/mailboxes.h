/* The stores that the milter holds open: the most recently used, and never one of them twice. */
#pragma once

#include "learner/judge.h"

typedef struct WfMailboxes WfMailboxes;

/* Keeps at most `capacity` stores open, besides those in use at the moment. */
WfMailboxes *wf_mailboxes_new(const WfSettings *settings, guint capacity);

/* The verdict, as WfHeader, by the named mailbox's store as it is on disk now. Safe in any thread;
 * opening one store delays no other's mail. A user who is not enrolled is WF_ERROR_NO_USER. */
GArray *wf_mailboxes_judge(WfMailboxes *mailboxes, const char *name, WfJudge *judge,
                           GBytes *message, GError **error);
