/* Counts and latency, in Prometheus's text format. They name no user. */
#pragma once

#include "milter/outcome.h"

#include <glib.h>

#define WF_METRICS_BUCKETS 12

/* Put it in static storage, so that it starts as zeros. Any thread may use it. */
typedef struct {
    GMutex lock;
    guint64 messages[WF_MILTER_COUNT];
    guint64 forged_headers;
    guint64 buckets[WF_METRICS_BUCKETS]; /* messages done within each bound */
    double seconds;
} WfMetrics;

void wf_metrics_count(WfMetrics *metrics, WfMilterOutcome outcome, guint forged_headers,
                      double seconds);

/* Replaces the file in one step, as node_exporter's textfile collector asks. */
gboolean wf_metrics_write(WfMetrics *metrics, const char *path, GError **error);
