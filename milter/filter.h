/* The conversation with the mail server. Whatever happens, it accepts every message. */
#pragma once

#include "learner/settings.h"
#include "learner/workers.h"
#include "milter/metrics.h"

/* Tells libmilter of our callbacks. It passes them no context, so a process has one filter, and
 * the settings and metrics must last as long as the process does. `keys` is the directory of the
 * keys that seal verdicts. */
gboolean wf_filter_register(const WfSettings *settings, const char *keys, WfMetrics *metrics,
                            GError **error);

/* Call it before libmilter starts to serve. The pool too must last as long as the process. */
void wf_filter_use_workers(WfWorkers *workers);

/* Gives the messages under way a moment to finish. */
void wf_filter_drain(void);
