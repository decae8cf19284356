/* How much work a helper program may do for one job, such as all the pictures of a message. It is
 * counted in the helper's processor time, so that a busy machine gives the same result as an idle
 * one. The clock only keeps a helper that hangs, or is starved, from holding up the mail. */
#pragma once

#include "learner/base/process.h"

/* A helper that gets no processor time at all for this long has hung. */
#define WF_ALLOWANCE_STALL_SECONDS 5

/* The longest that a job may take by the clock. In a worker process it ends sooner if need be, so
 * that the worker can still answer in time. */
#define WF_ALLOWANCE_CLOCK_SECONDS 60

/* Times are in microseconds. */
typedef struct {
    gint64 left;     /* of processor time */
    gint64 deadline; /* a monotonic time */
} WfAllowance;

WfAllowance wf_allowance_new(gint64 processor_time);
gboolean wf_allowance_is_spent(const WfAllowance *allowance);

/* Sends a request to a running helper, and waits until its reply begins. The caller then reads the
 * reply, by `allowance->deadline`. Errors are those of wf_frame_send(). */
gboolean wf_allowance_request(WfAllowance *allowance, const WfProcess *process,
                              WfHelperRequest request, GBytes *content, GError **error);
