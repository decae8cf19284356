/* Spreading independent pieces of work over the machine's cores. */
#pragma once

#include <glib.h>

/* How many workers wf_parallel_for() uses at most. */
guint wf_parallel_workers(void);

/* Calls `work` once for each item below `count`, and returns when all are done. Two calls with the
 * same `worker` never overlap, so that number can index data that each thread needs for itself. */
typedef void (*WfWorkFunc)(guint item, guint worker, void *data);
void wf_parallel_for(guint count, WfWorkFunc work, void *data);

/* Told now and then how far a long job has come. `stage` says what it is doing: "Reading". */
typedef void (*WfProgressFunc)(const char *stage, guint done, guint total);
