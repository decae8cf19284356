/* The conversation with the mail server. Whatever happens, it accepts every message. */
#pragma once

#include "learner/settings.h"
#include "milter/metrics.h"

/* Tells libmilter of our callbacks. It passes them no context, so a process has one filter, and
 * both arguments must last as long as the process does. */
gboolean wf_filter_register(const WfSettings *settings, WfMetrics *metrics, GError **error);

/* Gives the messages under way a moment to finish. After it, none is judged. */
void wf_filter_drain(void);
