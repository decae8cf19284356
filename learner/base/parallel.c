#include "learner/parallel.h"

/* More threads would cost memory, since each may hold a large message, and would gain nothing,
 * since the serial steps between the parallel ones then take most of the time. */
#define WORKERS_MAX 16

typedef struct {
    guint count;
    guint next_item, next_worker;
    WfWorkFunc work;
    void *data;
} Job;

guint wf_parallel_workers(void)
{
    return MIN(g_get_num_processors(), WORKERS_MAX);
}

static void *run_worker(void *data)
{
    Job *job = data;
    guint worker = (guint)g_atomic_int_add(&job->next_worker, 1);
    guint item;
    while ((item = (guint)g_atomic_int_add(&job->next_item, 1)) < job->count)
        job->work(item, worker, job->data);
    return NULL;
}

void wf_parallel_for(guint count, WfWorkFunc work, void *data)
{
    Job job = {.count = count, .work = work, .data = data};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 1; i < MIN(count, wf_parallel_workers()); i++) {
        /* If a thread cannot be started, the others do its share of the work. */
        GThread *thread = g_thread_try_new("worker", run_worker, &job, NULL);
        if (thread)
            g_ptr_array_add(threads, thread);
    }
    run_worker(&job);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(g_ptr_array_index(threads, i));
}
