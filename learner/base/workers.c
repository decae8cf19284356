/* The pool: which worker gets a request, and what happens when it gives no answer. */
#include "learner/workers.h"

#include "learner/base/channel.h"
#include "learner/base/spawner.h"
#include "learner/error.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

/* Workers that a burst of requests called for end once they have been idle for this long. */
#define IDLE_MAX G_TIME_SPAN_MINUTE

typedef struct {
    pid_t id; /* 0 while this place has no process */
    int socket;
    gboolean busy; /* while it is, `id` and `socket` belong to the thread that took it */
    char *client;  /* whom it serves, or served last */
    gint64 idle_since;
} Worker;

struct WfWorkers {
    WfWorkersPlan plan;
    WfSpawner spawner;

    GMutex lock; /* guards what follows, and is never held while waiting for a process */
    GCond freed;
    Worker *all; /* plan.most of them */
    gboolean stopped;
};

WfWorkers *wf_workers_start(const WfWorkersPlan *plan, GError **error)
{
    WfWorkers *workers = g_new0(WfWorkers, 1);
    workers->plan = *plan;
    if (!wf_spawner_start(&workers->spawner, &workers->plan, error)) {
        g_free(workers);
        return NULL;
    }
    workers->all = g_new0(Worker, plan->most);
    g_mutex_init(&workers->lock);
    g_cond_init(&workers->freed);
    return workers;
}

static gboolean start_process(WfWorkers *workers, Worker *worker, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return wf_fail_errno(error, errno, "cannot make a socket for a worker process");
    pid_t id = wf_spawner_fork(&workers->spawner, ends[1]);
    if (id < 0) {
        wf_fail_errno(error, errno, "cannot start a worker process");
        close(ends[0]);
    } else {
        worker->id = id;
        worker->socket = ends[0];
    }
    close(ends[1]);
    return id > 0;
}

/* Returns its status as waitpid(2) does, or -1. */
static int end_process(WfWorkers *workers, Worker *worker, gboolean at_once)
{
    /* Closing alone would not tell it, if a child of ours has inherited the socket. */
    shutdown(worker->socket, SHUT_RDWR);
    close(worker->socket);
    int status = wf_spawner_end(&workers->spawner, worker->id, at_once);
    worker->id = 0;
    return status;
}

/* The worker that served the client last still has its store in memory. After that, the one that
 * worked last is best, which leaves those that are not needed to grow idle. */
static gboolean is_better(const Worker *worker, const Worker *other, const char *client)
{
    if (!worker->id != !other->id)
        return worker->id != 0;
    gboolean knows = g_strcmp0(worker->client, client) == 0;
    if (knows != (g_strcmp0(other->client, client) == 0))
        return knows;
    return worker->idle_since > other->idle_since;
}

/* NULL if none is free, or the client has its share. */
static Worker *choose(WfWorkers *workers, const char *client)
{
    Worker *best = NULL;
    guint available = 0;
    guint held = 0;
    for (Worker *worker = workers->all; worker < workers->all + workers->plan.most; worker++) {
        if (worker->busy) {
            held += *client && g_strcmp0(worker->client, client) == 0;
            continue;
        }
        available++;
        if (!best || is_better(worker, best, client))
            best = worker;
    }
    return held < available ? best : NULL;
}

static guint count_busy(const WfWorkers *workers)
{
    guint count = 0;
    for (guint i = 0; i < workers->plan.most; i++)
        count += workers->all[i].busy;
    return count;
}

static Worker *take(WfWorkers *workers, const char *client, GError **error)
{
    gint64 began = g_get_monotonic_time();
    gint64 deadline = began + workers->plan.wait_seconds * G_TIME_SPAN_SECOND;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&workers->lock);
    while (workers->plan.usual && count_busy(workers) >= workers->plan.usual &&
           g_cond_wait_until(&workers->freed, &workers->lock, began + WF_WORKERS_PATIENCE))
        continue;
    while (!workers->stopped) {
        Worker *worker = choose(workers, client);
        if (worker) {
            worker->busy = TRUE;
            g_free(worker->client);
            worker->client = g_strdup(client);
            return worker;
        }
        if (!g_cond_wait_until(&workers->freed, &workers->lock, deadline))
            break;
    }
    wf_fail(error, WF_ERROR_BUSY, "no worker process came free within %u s",
            workers->plan.wait_seconds);
    return NULL;
}

static void release(WfWorkers *workers, Worker *worker)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&workers->lock);
    worker->busy = FALSE;
    worker->idle_since = g_get_monotonic_time();
    g_cond_broadcast(&workers->freed);
}

static Worker *take_idle(WfWorkers *workers, gint64 since)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&workers->lock);
    for (Worker *worker = workers->all; worker < workers->all + workers->plan.most; worker++)
        if (!worker->busy && worker->id && worker->idle_since <= since) {
            worker->busy = TRUE;
            return worker;
        }
    return NULL;
}

static void end_idle(WfWorkers *workers, gint64 since)
{
    for (Worker *worker; (worker = take_idle(workers, since)); release(workers, worker))
        end_process(workers, worker, FALSE);
}

static GBytes *content_of(WfPacket *reply, GError **error)
{
    if (!reply->failed)
        return g_steal_pointer(&reply->content);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(reply->content, &size);
    g_autofree char *hint = size ? g_strndup(bytes, size) : NULL;
    wf_fail_hint(error, MIN(reply->error_kind, WF_ERROR_CRASHED), hint, "%s", reply->text);
    return NULL;
}

static void report_death(int status, GError **error)
{
    if (status != -1 && WIFSIGNALED(status))
        wf_fail(error, WF_ERROR_CRASHED, "the worker process died (%s)",
                g_strsignal(WTERMSIG(status)));
    else if (status != -1 && WEXITSTATUS(status) == EX_DATAERR)
        wf_fail(error, WF_ERROR_DAMAGED, "the worker process met a damaged store");
    else
        wf_fail(error, WF_ERROR_CRASHED, "the worker process ended early");
}

static GBytes *exchange(WfWorkers *workers, Worker *worker, const WfPacket *request, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + workers->plan.work_seconds * G_TIME_SPAN_SECOND;
    for (;;) {
        gboolean is_new = !worker->id;
        if (is_new && !start_process(workers, worker, error))
            return NULL;
        g_auto(WfPacket) reply = {0};
        int status = wf_channel_send(worker->socket, request, deadline);
        gboolean was_sent = status == 0;
        if (was_sent)
            status = wf_channel_receive(worker->socket, &reply, deadline);
        if (status == 0) {
            if (reply.last)
                end_process(workers, worker, FALSE);
            return content_of(&reply, error);
        }

        int end = end_process(workers, worker, status == ETIMEDOUT);
        if (status == ETIMEDOUT) {
            wf_fail(error, WF_ERROR_BUSY, "the worker process gave no %s within %u s",
                    workers->plan.answer_name, workers->plan.work_seconds);
            return NULL;
        }
        if (is_new || (was_sent && !workers->plan.repeatable)) {
            report_death(end, error);
            return NULL;
        }
    }
}

GBytes *wf_workers_ask(WfWorkers *workers, const char *client, GBytes *request, GError **error)
{
    Worker *worker = take(workers, client, error);
    if (!worker)
        return NULL;
    WfPacket packet = {.text = (char *)client, .content = request};
    GBytes *reply = exchange(workers, worker, &packet, error);
    release(workers, worker);
    end_idle(workers, g_get_monotonic_time() - IDLE_MAX);
    return reply;
}

int wf_workers_descriptor(const WfWorkers *workers)
{
    return workers->spawner.socket;
}

gboolean wf_workers_respond(WfWorkers *workers)
{
    end_idle(workers, g_get_monotonic_time() - IDLE_MAX);
    return wf_spawner_responds(&workers->spawner);
}

void wf_workers_stop(WfWorkers *workers)
{
    g_mutex_lock(&workers->lock);
    workers->stopped = TRUE;
    g_cond_broadcast(&workers->freed);
    g_mutex_unlock(&workers->lock);
    end_idle(workers, G_MAXINT64);
    wf_spawner_stop(&workers->spawner);
}

void wf_workers_free(WfWorkers *workers)
{
    if (!workers)
        return;
    wf_workers_stop(workers);
    wf_spawner_clear(&workers->spawner);
    for (guint i = 0; i < workers->plan.most; i++)
        g_free(workers->all[i].client);
    g_free(workers->all);
    g_cond_clear(&workers->freed);
    g_mutex_clear(&workers->lock);
    g_free(workers);
}
