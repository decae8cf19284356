/* A pool of worker processes, for work that may crash, hang or eat memory because of what a sender
 * wrote or a disk did. Such a failure then costs one request its answer, and nothing else.
 *
 * Workers start when they are needed and live on between requests. Each is a copy of the process as
 * it was at wf_workers_start(), and answers one request at a time. */
#pragma once

#include <glib.h>

typedef struct WfWorkers WfWorkers;

typedef struct {
    /* Runs in a worker. Returns the reply, or NULL with an error, which reaches the caller. */
    GBytes *(*answer)(const char *client, GBytes *request, void *data, GError **error);
    /* Runs in a worker that ends in good order. It may be NULL. */
    void (*finish)(void *data);
    void *data;
    const char *answer_name; /* for messages: "verdict" */

    guint most;         /* workers at a time */
    guint usual;        /* see WF_WORKERS_PATIENCE; 0 for no such limit */
    guint wait_seconds; /* for a worker to come free */
    guint work_seconds; /* for it to answer, after which it is killed */
    /* A worker may die of harm that an earlier request did. If a request can safely be answered
     * twice, it is then put to a new worker. */
    gboolean repeatable;
    int shared_descriptor; /* if it is above 3, workers inherit it */
} WfWorkersPlan;

/* While the usual number of workers is busy, a request waits this long for one of them before it
 * takes a further one. */
#define WF_WORKERS_PATIENCE (50 * G_TIME_SPAN_MILLISECOND)

/* A worker cannot allocate more than the first, and is replaced once it keeps more than the second
 * between requests. That also bounds what libraries never free, such as GMime's table of every
 * character set's name that it has been shown. */
#define WF_WORKER_MEMORY_MAX ((gsize)1024 << 20)
#define WF_WORKER_MEMORY_KEPT ((gsize)64 << 20)

/* Call it after giving up privileges, before any thread starts, and with no store open. Workers
 * inherit no descriptor but the standard three and the plan's, and end when this process does. */
WfWorkers *wf_workers_start(const WfWorkersPlan *plan, GError **error);

/* Safe in any thread. `client` names the user for whom the work is done: one client gets at most
 * half of the workers that the others leave, so slow work for one does not delay another. The
 * client "" may take them all.
 *
 * Running out of either time is WF_ERROR_BUSY. A worker that died is WF_ERROR_CRASHED, or
 * WF_ERROR_DAMAGED if it exited with EX_DATAERR, having met a damaged store (damage.h). */
GBytes *wf_workers_ask(WfWorkers *workers, const char *client, GBytes *request, GError **error);

/* A descriptor that reports G_IO_HUP once no more workers can be started. A daemon should then
 * exit, and leave it to its service manager to start it again. */
int wf_workers_descriptor(const WfWorkers *workers);

/* For a watchdog: whether the pool still responds. Like each request, it also ends the workers
 * that have been idle for a minute. */
gboolean wf_workers_respond(WfWorkers *workers);

/* Ends the idle workers, and refuses further requests. Threads may still be asking. */
void wf_workers_stop(WfWorkers *workers);

/* Stops the pool if need be. No thread may be asking. */
void wf_workers_free(WfWorkers *workers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfWorkers, wf_workers_free)
