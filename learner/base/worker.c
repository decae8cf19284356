/* The life of one worker process. */
#include "learner/base/spawner.h"

#include "learner/base/channel.h"
#include "learner/error.h"

#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Measuring costs a tenth of a short request, so memory is measured only after so many requests,
 * so many bytes of them, or one that was slow. */
#define MEASURE_REQUESTS 64
#define MEASURE_BYTES (1 << 20)
#define MEASURE_TIME (10 * G_TIME_SPAN_MILLISECOND)

/* The fields of /proc/self/statm. */
enum {
    STATM_RESIDENT = 1,
    STATM_OF_FILES = 2,
    STATM_DATA = 5,
};

typedef struct {
    gsize allocated; /* what RLIMIT_DATA counts, which leaves out mapped stores */
    gsize resident;  /* the same kind of memory, as far as it is in use */
} Memory;

static gint64 deadline = G_MAXINT64;

gint64 wf_worker_deadline(void)
{
    return deadline;
}

static Memory measure_memory(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return (Memory){0, 0};
    gsize bytes[STATM_DATA + 1];
    char *at = text;
    for (gsize i = 0; i < G_N_ELEMENTS(bytes); i++)
        bytes[i] = g_ascii_strtoull(at, &at, 10) * sysconf(_SC_PAGESIZE);
    return (Memory){bytes[STATM_DATA], bytes[STATM_RESIDENT] - bytes[STATM_OF_FILES]};
}

static void limit_memory(gsize bytes)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = MIN(limit.rlim_cur, bytes);
    setrlimit(RLIMIT_DATA, &limit);
}

static WfPacket reply_to(const WfWorkersPlan *plan, const WfPacket *request)
{
    g_autoptr(GError) error = NULL;
    WfPacket reply = {.content = plan->answer(request->text, request->content, plan->data, &error)};
    if (reply.content)
        return reply;
    const char *hint = wf_error_hint(error);
    return (WfPacket){.failed = TRUE,
                      .error_kind = error->domain == WF_ERROR ? error->code : WF_ERROR_IO,
                      .text = g_strdup(error->message),
                      .content = hint ? g_bytes_new(hint, strlen(hint)) : NULL};
}

void wf_worker_serve(const WfWorkersPlan *plan, int socket)
{
    Memory at_birth = measure_memory();
    limit_memory(at_birth.allocated + WF_WORKER_MEMORY_MAX);

    gsize requests = 0;
    gsize bytes = 0;
    for (gboolean more = TRUE; more;) {
        g_auto(WfPacket) request = {0};
        if (wf_channel_receive(socket, &request, WF_CHANNEL_FOREVER) != 0)
            break;
        gint64 began = g_get_monotonic_time();
        deadline = began + plan->work_seconds * G_TIME_SPAN_SECOND;
        g_auto(WfPacket) reply = reply_to(plan, &request);
        bytes += g_bytes_get_size(request.content);
        wf_packet_clear(&request);
        if (++requests >= MEASURE_REQUESTS || bytes >= MEASURE_BYTES ||
            g_get_monotonic_time() - began >= MEASURE_TIME) {
            reply.last = measure_memory().resident > at_birth.resident + WF_WORKER_MEMORY_KEPT;
            requests = bytes = 0;
        }
        more = wf_channel_send(socket, &reply, WF_CHANNEL_FOREVER) == 0 && !reply.last;
    }
    if (plan->finish)
        plan->finish(plan->data);
}
