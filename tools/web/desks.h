/* The stores that requests have open. A process may open each only once, so readers share one and
 * a writer has it alone. None stays open between requests, so none is ever out of date. */
#pragma once

#include "learner/mailbox.h"

typedef struct WfDesks WfDesks;

WfDesks *wf_desks_new(const WfSettings *settings);
void wf_desks_free(WfDesks *desks);

/* Waits only briefly for its turn, and so does the mailbox for other programs: WF_ERROR_BUSY. */
WfMailbox *wf_desks_take(WfDesks *desks, const char *name, WfOpenMode mode, GError **error);

/* `mailbox` may be NULL. */
void wf_desks_return(WfDesks *desks, WfMailbox *mailbox);
