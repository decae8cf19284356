/* Gives verdicts to many threads, with a bounded number of judges and of open stores. */
#pragma once

#include "learner/verdict.h"

typedef struct WfSorter WfSorter;

/* Sizes itself by the processors and the descriptor limit, which it first raises. It lasts as long
 * as the process, since libmilter's threads cannot be joined. */
WfSorter *wf_sorter_new(const WfSettings *settings);

/* The verdict, as WfHeader. Fails with WF_ERROR_NO_USER for a mailbox that is not enrolled, and
 * with WF_ERROR_BUSY when no judge comes free in time. */
GArray *wf_sorter_judge(WfSorter *sorter, const char *mailbox, GBytes *message, GError **error);

/* Waits briefly for the verdicts under way, and gives no more. */
void wf_sorter_stop(WfSorter *sorter);
