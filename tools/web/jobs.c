#include "tools/web/jobs.h"

#include "learner/doveadm.h"
#include "learner/helper.h"
#include "tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define AT_ONCE 2

/* Where a job reports its failures. */
#define ERROR_FD 3

/* Catching up takes at most a fifth of the time, however often a page is opened. */
#define REST_PER_WORK 4
#define REST_LEAST G_TIME_SPAN_SECOND

typedef struct {
    char *mailbox;
    GStrv running, next; /* command lines */
    gint64 rested;
    char *problem;
} Runner;

struct WfJobs {
    const WfSettings *settings;
    GThreadPool *pool;
    GCancellable *ending;
    GMutex lock;
    GHashTable *runners; /* by mailbox */
};

static void free_runner(void *data)
{
    Runner *runner = data;
    g_free(runner->mailbox);
    g_strfreev(runner->running);
    g_strfreev(runner->next);
    g_free(runner->problem);
    g_free(runner);
}

/* The last failure that a command wrote to its --error-fd, in a new string; NULL if it wrote none.
 */
static char *last_failure(int fd)
{
    char *message = NULL;
    lseek(fd, 0, SEEK_SET);
    for (json_t *failure; (failure = json_loadfd(fd, JSON_DISABLE_EOF_CHECK, NULL));) {
        g_free(message);
        message = g_strdup(json_string_value(json_object_get(failure, "error")));
        json_decref(failure);
    }
    return message;
}

/* Returns what went wrong, or NULL. */
static char *run(GStrv command, GCancellable *ending)
{
    int failures = memfd_create("failures", MFD_CLOEXEC);
    if (failures < 0)
        return g_strdup(g_strerror(errno));
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_take_fd(launcher, failures, ERROR_FD);
    int broker = wf_doveadm_broker();
    if (broker >= 0)
        g_subprocess_launcher_take_fd(launcher, fcntl(broker, F_DUPFD_CLOEXEC, 0), broker);
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command, &error);
    if (!process)
        return g_strdup(error->message);
    if (g_subprocess_wait_check(process, ending, &error))
        return NULL;
    if (g_cancellable_is_cancelled(ending)) {
        g_subprocess_send_signal(process, SIGTERM);
        g_subprocess_wait(process, NULL, NULL);
        return NULL;
    }
    char *failure = last_failure(failures);
    return failure ? failure : g_strdup(error->message);
}

static void work(void *data, void *owner)
{
    Runner *runner = data;
    WfJobs *jobs = owner;
    for (gboolean more = TRUE; more;) {
        gint64 start = g_get_monotonic_time();
        wf_doveadm_admit(runner->mailbox);
        char *problem = run(runner->running, jobs->ending);
        wf_doveadm_dismiss(runner->mailbox);
        gint64 end = g_get_monotonic_time();
        if (problem)
            wf_warn("cannot read the mail of %s: %s", runner->mailbox, problem);

        g_mutex_lock(&jobs->lock);
        g_free(runner->problem);
        runner->problem = problem;
        runner->rested = end + CLAMP(REST_PER_WORK * (end - start), REST_LEAST, G_TIME_SPAN_MINUTE);
        g_strfreev(runner->running);
        runner->running = g_steal_pointer(&runner->next);
        more = runner->running != NULL;
        g_mutex_unlock(&jobs->lock);
    }
}

WfJobs *wf_jobs_new(const WfSettings *settings)
{
    WfJobs *jobs = g_new0(WfJobs, 1);
    jobs->settings = settings;
    jobs->pool = g_thread_pool_new(work, jobs, AT_ONCE, TRUE, NULL);
    jobs->ending = g_cancellable_new();
    g_mutex_init(&jobs->lock);
    jobs->runners = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_runner);
    return jobs;
}

void wf_jobs_free(WfJobs *jobs)
{
    g_cancellable_cancel(jobs->ending);
    g_thread_pool_free(jobs->pool, TRUE, TRUE);
    g_object_unref(jobs->ending);
    g_hash_table_unref(jobs->runners);
    g_mutex_clear(&jobs->lock);
    g_free(jobs);
}

static GStrv command_for(const WfSettings *settings, const char *mailbox, WfJob job, char **paths)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *program = wf_helper_main_path();
    g_autofree char *user = g_strconcat("--user=", mailbox, NULL);
    g_strv_builder_add_many(words, program, "--error-fd=" G_STRINGIFY(ERROR_FD), "--store",
                            settings->store, NULL);
    if (settings->path)
        g_strv_builder_add_many(words, "--config", settings->path, NULL);
    if (*paths)
        g_strv_builder_add_many(words, user, "import", NULL);
    else
        g_strv_builder_add_many(words, "users", job == WF_JOB_ENROL ? "add" : "import", "--",
                                mailbox, NULL);
    g_strv_builder_addv(words, (const char **)paths);
    return g_strv_builder_end(words);
}

static gboolean is_rested(const Runner *runner)
{
    return !runner->running && g_get_monotonic_time() >= runner->rested;
}

gboolean wf_jobs_may_catch_up(WfJobs *jobs, const char *mailbox)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&jobs->lock);
    const Runner *runner = g_hash_table_lookup(jobs->runners, mailbox);
    return !runner || is_rested(runner);
}

void wf_jobs_start(WfJobs *jobs, const char *mailbox, WfJob job, char **paths)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&jobs->lock);
    Runner *runner = g_hash_table_lookup(jobs->runners, mailbox);
    if (!runner) {
        runner = g_new0(Runner, 1);
        runner->mailbox = g_strdup(mailbox);
        g_hash_table_insert(jobs->runners, runner->mailbox, runner);
    }
    if (job == WF_JOB_CATCH_UP && !is_rested(runner))
        return;
    GStrv command = command_for(jobs->settings, mailbox, job, paths);
    if (runner->running) {
        g_strfreev(runner->next);
        runner->next = command;
    } else {
        runner->running = command;
        g_thread_pool_push(jobs->pool, runner, NULL);
    }
}

gboolean wf_jobs_are_running(WfJobs *jobs, const char *mailbox, char **problem)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&jobs->lock);
    const Runner *runner = g_hash_table_lookup(jobs->runners, mailbox);
    if (runner && problem)
        *problem = g_strdup(runner->problem);
    return runner && runner->running;
}
