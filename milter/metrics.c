#include "milter/metrics.h"

#include "learner/error.h"

#include <inttypes.h>

static const double bounds[WF_METRICS_BUCKETS] = {0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                                  0.025,   0.05,   0.1,   0.25,   1,     5};

void wf_metrics_count(WfMetrics *metrics, WfMilterOutcome outcome, guint forged_headers,
                      double seconds)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&metrics->lock);
    metrics->messages[outcome]++;
    metrics->forged_headers += forged_headers;
    metrics->seconds += seconds;
    for (size_t i = 0; i < WF_METRICS_BUCKETS; i++)
        metrics->buckets[i] += seconds <= bounds[i];
}

static void describe(GString *text, const char *name, const char *type, const char *help)
{
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static char *format(WfMetrics *metrics)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&metrics->lock);
    GString *text = g_string_new(NULL);
    guint64 total = 0;

    const char *name = "whyfolder_messages_total";
    describe(text, name, "counter", "Messages seen, by what became of them.");
    for (WfMilterOutcome outcome = 0; outcome < WF_MILTER_COUNT; outcome++) {
        g_string_append_printf(text, "%s{outcome=\"%s\"} %" PRIu64 "\n", name,
                               wf_milter_outcome_name(outcome), metrics->messages[outcome]);
        total += metrics->messages[outcome];
    }

    name = "whyfolder_forged_headers_total";
    describe(text, name, "counter", "Incoming X-Whyfolder headers that were removed.");
    g_string_append_printf(text, "%s %" PRIu64 "\n", name, metrics->forged_headers);

    name = "whyfolder_latency_seconds";
    describe(text, name, "histogram", "Time from the end of a message to the milter's answer.");
    for (size_t i = 0; i < WF_METRICS_BUCKETS; i++)
        g_string_append_printf(text, "%s_bucket{le=\"%g\"} %" PRIu64 "\n", name, bounds[i],
                               metrics->buckets[i]);
    g_string_append_printf(text, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, total);
    g_string_append_printf(text, "%s_sum %.6f\n", name, metrics->seconds);
    g_string_append_printf(text, "%s_count %" PRIu64 "\n", name, total);
    return g_string_free(text, FALSE);
}

gboolean wf_metrics_write(WfMetrics *metrics, const char *path, GError **error)
{
    g_autofree char *text = format(metrics);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, &cause) ||
           wf_fail(error, WF_ERROR_CONFIG, "metrics_file: %s", cause->message);
}
