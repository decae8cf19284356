#include "learner/error.h"
#include "learner/workers.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared with the workers. */
static struct {
    gint held;   /* requests that wait for the gate */
    gint gate;   /* is open */
    gint deaths; /* that workers were asked for */
} * shared;

static void *allocate(gsize bytes)
{
    return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/* Does what the request says, and replies with its process id. */
static GBytes *obey(const char *client, GBytes *request, G_GNUC_UNUSED void *data, GError **error)
{
    static gboolean harmed;
    const char *order = g_bytes_get_data(request, NULL);
    if (harmed || g_str_equal(order, "die")) {
        g_atomic_int_inc(&shared->deaths);
        raise(SIGKILL);
    }
    harmed = g_str_equal(order, "harm");
    if (g_str_has_prefix(order, "echo"))
        return g_bytes_ref(request);
    if (g_str_equal(order, "hold")) {
        g_atomic_int_inc(&shared->held);
        while (!g_atomic_int_get(&shared->gate))
            g_usleep(1000);
    }
    if (g_str_equal(order, "hoard"))
        memset(allocate(WF_WORKER_MEMORY_KEPT * 5 / 4), 1, WF_WORKER_MEMORY_KEPT * 5 / 4);
    if (g_str_equal(order, "fail") ||
        (g_str_equal(order, "gorge") && allocate(2 * WF_WORKER_MEMORY_MAX) == MAP_FAILED)) {
        wf_fail_hint(error, WF_ERROR_DATA, "a hint", "not for %s", client);
        return NULL;
    }
    return g_bytes_new(&(pid_t){getpid()}, sizeof(pid_t));
}

static WfWorkers *start(guint work_seconds, gboolean repeatable)
{
    memset(shared, 0, sizeof *shared);
    WfWorkersPlan plan = {.answer = obey,
                          .answer_name = "answer",
                          .most = 4,
                          .usual = 1,
                          .work_seconds = work_seconds,
                          .repeatable = repeatable};
    return wf_workers_start(&plan, NULL);
}

/* The id of the worker that answered, or 0. */
static pid_t ask(WfWorkers *workers, const char *client, const char *order, GError **error)
{
    g_autoptr(GBytes) request = g_bytes_new_static(order, strlen(order) + 1);
    g_autoptr(GBytes) reply = wf_workers_ask(workers, client, request, error);
    return reply ? *(const pid_t *)g_bytes_get_data(reply, NULL) : 0;
}

static void assert_fails(WfWorkers *workers, const char *order, WfError kind, const char *text)
{
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(ask(workers, "bo", order, &error), ==, 0);
    g_assert_error(error, WF_ERROR, (int)kind);
    g_autofree char *said = wf_error_text(error);
    g_assert_cmpstr(said, ==, text);
}

static void test_one_worker_serves_request_after_request(void)
{
    WfWorkers *workers = start(60, FALSE);
    pid_t worker = ask(workers, "ana", "", NULL);
    g_assert_cmpint(worker, !=, getpid());
    assert_fails(workers, "fail", WF_ERROR_DATA, "not for bo; a hint");

    g_autofree char *text = g_strdup_printf("echo%3000000s", "");
    g_autoptr(GBytes) large = g_bytes_new_static(text, strlen(text) + 1);
    g_autoptr(GBytes) echo = wf_workers_ask(workers, "", large, NULL);
    g_assert_true(g_bytes_equal(echo, large));
    g_assert_cmpint(ask(workers, "cy", "", NULL), ==, worker);

    wf_workers_free(workers);
    g_assert_cmpint(kill(worker, 0), ==, -1);
    g_assert_cmpint(waitpid(-1, NULL, WNOHANG), ==, -1);
}

static void test_a_crash_costs_one_answer_and_is_not_repeated(void)
{
    g_autoptr(WfWorkers) workers = start(60, FALSE);
    g_assert_true(ask(workers, "bo", "", NULL));
    assert_fails(workers, "die", WF_ERROR_CRASHED, "the worker process died (Killed)");
    g_assert_cmpint(shared->deaths, ==, 1);
    g_assert_true(ask(workers, "bo", "", NULL));
}

static void test_harm_from_an_earlier_request_costs_nothing(void)
{
    g_autoptr(WfWorkers) workers = start(60, TRUE);
    g_assert_true(ask(workers, "ana", "harm", NULL));
    g_assert_true(ask(workers, "bo", "", NULL));
    g_assert_cmpint(shared->deaths, ==, 1);
    assert_fails(workers, "die", WF_ERROR_CRASHED, "the worker process died (Killed)");
    g_assert_cmpint(shared->deaths, ==, 3);
}

static void test_a_hang_ends_with_the_time_limit(void)
{
    g_autoptr(WfWorkers) workers = start(2, TRUE);
    pid_t worker = ask(workers, "bo", "", NULL);
    assert_fails(workers, "hold", WF_ERROR_BUSY, "the worker process gave no answer within 2 s");
    g_assert_cmpint(kill(worker, 0), ==, -1);
    g_assert_true(ask(workers, "bo", "", NULL));
}

static void test_memory_is_limited_and_a_hoarder_replaced(void)
{
    g_autoptr(WfWorkers) workers = start(60, FALSE);
    assert_fails(workers, "gorge", WF_ERROR_DATA, "not for bo; a hint");
    pid_t hoarder = ask(workers, "bo", "hoard", NULL);
    g_assert_true(hoarder);
    pid_t next = hoarder;
    for (guint i = 0; i < 100; i++)
        g_assert_true((next = ask(workers, "bo", "", NULL)));
    g_assert_cmpint(next, !=, hoarder);
}

static void *hold(void *workers)
{
    return GINT_TO_POINTER(ask(workers, "bo", "hold", NULL));
}

static void test_one_client_leaves_workers_for_the_others(void)
{
    g_autoptr(WfWorkers) workers = start(60, FALSE);
    GThread *holders[] = {g_thread_new("a", hold, workers), g_thread_new("b", hold, workers)};
    while (g_atomic_int_get(&shared->held) < 2)
        g_usleep(1000);
    assert_fails(workers, "", WF_ERROR_BUSY, "no worker process came free within 0 s");
    g_assert_true(ask(workers, "ana", "", NULL));
    g_atomic_int_set(&shared->gate, TRUE);
    for (gsize i = 0; i < G_N_ELEMENTS(holders); i++)
        g_assert_nonnull(g_thread_join(holders[i]));
}

static void test_a_further_worker_is_taken_only_after_a_wait(void)
{
    g_autoptr(WfWorkers) workers = start(60, FALSE);
    GThread *holder = g_thread_new("a", hold, workers);
    while (g_atomic_int_get(&shared->held) < 1)
        g_usleep(1000);
    gint64 began = g_get_monotonic_time();
    g_assert_true(ask(workers, "ana", "", NULL));
    g_assert_cmpint(g_get_monotonic_time() - began, >=, WF_WORKERS_PATIENCE);
    g_atomic_int_set(&shared->gate, TRUE);
    g_assert_nonnull(g_thread_join(holder));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    g_test_add_func("/workers/one-worker-serves-request-after-request",
                    test_one_worker_serves_request_after_request);
    g_test_add_func("/workers/a-crash-costs-one-answer-and-is-not-repeated",
                    test_a_crash_costs_one_answer_and_is_not_repeated);
    g_test_add_func("/workers/harm-from-an-earlier-request-costs-nothing",
                    test_harm_from_an_earlier_request_costs_nothing);
    g_test_add_func("/workers/a-hang-ends-with-the-time-limit",
                    test_a_hang_ends_with_the_time_limit);
    g_test_add_func("/workers/memory-is-limited-and-a-hoarder-replaced",
                    test_memory_is_limited_and_a_hoarder_replaced);
    g_test_add_func("/workers/one-client-leaves-workers-for-the-others",
                    test_one_client_leaves_workers_for_the_others);
    g_test_add_func("/workers/a-further-worker-is-taken-only-after-a-wait",
                    test_a_further_worker_is_taken_only_after_a_wait);
    return g_test_run();
}
