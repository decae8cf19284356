#include "learner/base/allowance.h"

#include "learner/base/channel.h"
#include "learner/base/spawner.h"
#include "learner/error.h"

#include <errno.h>
#include <poll.h>
#include <time.h>

#define CHECK_INTERVAL (50 * G_TIME_SPAN_MILLISECOND)

/* What a worker needs to judge a message once the helper is done. */
#define WORKER_RESERVE G_TIME_SPAN_SECOND

WfAllowance wf_allowance_new(gint64 processor_time)
{
    gint64 deadline = g_get_monotonic_time() + WF_ALLOWANCE_CLOCK_SECONDS * G_TIME_SPAN_SECOND;
    return (WfAllowance){processor_time, MIN(deadline, wf_worker_deadline() - WORKER_RESERVE)};
}

gboolean wf_allowance_is_spent(const WfAllowance *allowance)
{
    return allowance->left <= 0 || g_get_monotonic_time() >= allowance->deadline;
}

/* In nanoseconds, of all its threads. The kernel is asked, since the helper is not trusted. */
static gint64 processor_time(const WfProcess *process)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(process->id, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return 0;
    return time.tv_sec * G_GINT64_CONSTANT(1000000000) + time.tv_nsec;
}

gboolean wf_allowance_request(WfAllowance *allowance, const WfProcess *process,
                              WfHelperRequest request, GBytes *content, GError **error)
{
    gint64 charged = processor_time(process);
    if (!wf_frame_send(process->socket, request, content, allowance->deadline, error))
        return FALSE;
    for (gint64 last_worked = g_get_monotonic_time(); !wf_allowance_is_spent(allowance);) {
        int status =
            wf_channel_await(process->socket, POLLIN, g_get_monotonic_time() + CHECK_INTERVAL);
        gint64 used = processor_time(process);
        if (used > charged) {
            allowance->left -= (used - charged) / 1000;
            charged = used;
            last_worked = g_get_monotonic_time();
        }
        if (status != ETIMEDOUT)
            return TRUE; /* If the socket has failed, reading the reply will say so. */
        if (g_get_monotonic_time() - last_worked >= WF_ALLOWANCE_STALL_SECONDS * G_TIME_SPAN_SECOND)
            allowance->left = 0;
    }
    return wf_fail(error, WF_ERROR_BUSY, "the helper program took too long");
}
