/* The process that forks a pool's workers. A process with threads cannot safely fork, so the
 * spawner is forked before there are any, and stays as it was. Workers share most of its memory,
 * have the very settings that the program started with, and start within a millisecond. */
#pragma once

#include "learner/workers.h"

#include <sys/types.h>

/* Safe in any thread. */
typedef struct {
    pid_t id;
    int socket;
    GMutex lock;
} WfSpawner;

gboolean wf_spawner_start(WfSpawner *spawner, const WfWorkersPlan *plan, GError **error);

/* Any worker that is left ends with it. Later calls fail. */
void wf_spawner_stop(WfSpawner *spawner);
void wf_spawner_clear(WfSpawner *spawner);

/* Starts a worker that serves `socket`. Returns its id, or -1 with errno set. */
pid_t wf_spawner_fork(WfSpawner *spawner, int socket);

/* Kills a worker, at once or if it has not ended after a moment. Returns its status as waitpid(2)
 * does, or -1. */
int wf_spawner_end(WfSpawner *spawner, pid_t worker, gboolean at_once);

gboolean wf_spawner_responds(WfSpawner *spawner);

/* The life of a worker (worker.c). Returns when the socket is closed or the worker is worn out. */
void wf_worker_serve(const WfWorkersPlan *plan, int socket);

/* In a worker, the monotonic time at which its pool stops waiting for the present answer. In any
 * other process it is G_MAXINT64. */
gint64 wf_worker_deadline(void);
