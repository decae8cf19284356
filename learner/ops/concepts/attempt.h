/* A change to one concept, which ends as a commit or, given a WfShift, as a dry run. */
#pragma once

#include "learner/image/records.h"
#include "learner/ops/concepts/shift.h"

typedef struct {
    WfTxn *txn; /* to make the change in */
    WfShift *shift;
    char *name;
    GHashTable *matched; /* for a dry run, the set of WfId that matched before */
} WfAttempt;

/* `shift` may be NULL. */
WfAttempt *wf_attempt_begin(WfMailbox *mailbox, const char *name, WfShift *shift, GError **error);

/* `description` is for the history. */
gboolean wf_attempt_finish(WfAttempt *attempt, const char *description, GError **error);

void wf_attempt_free(WfAttempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfAttempt, wf_attempt_free)
