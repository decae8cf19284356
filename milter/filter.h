/* The conversation with the mail server. Whatever happens, it accepts every message. */
#pragma once

#include "learner/settings.h"
#include "learner/workers.h"
#include "milter/metrics.h"

/* Registers our callbacks with libmilter. It gives callbacks no pointer of ours, so a process can
 * have only one filter, and the settings and metrics must last as long as the process does. `keys`
 * is the directory of the keys that encrypt verdicts. */
gboolean wf_filter_register(const WfSettings *settings, const char *keys, WfMetrics *metrics,
                            GError **error);

/* Gives the filter its workers, which must also last as long as the process. Call this before
 * libmilter starts to serve. */
void wf_filter_use_workers(WfWorkers *workers);

/* Gives the messages under way a moment to finish. */
void wf_filter_drain(void);
