/* whyfolder-milter(8): starts up, serves until it is told to stop, and shuts down. */

#include "learner/account.h"
#include "learner/error.h"
#include "learner/message.h"
#include "milter/budget.h"
#include "milter/filter.h"
#include "milter/listener.h"
#include "milter/log.h"
#include "milter/own-socket.h"
#include "milter/slow-callbacks.h"
#include "milter/sorter.h"
#include "milter/watchdog.h"

#include <glib-unix.h>
#include <libmilter/mfapi.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>

#define METRICS_SECONDS 10
#define DESCRIPTORS_WANTED 8192

typedef struct {
    char *config;
    char *store;
    char *socket;
    gboolean check;
    gboolean version;
} Options;

/* libmilter's threads use these until the process is gone. */
static WfSettings *settings;
static WfMetrics metrics;
static WfWorkers *workers;
static GMainLoop *loop;
static gint libmilter_failed;
static gboolean workers_failed;

static gboolean parse_options(Options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &options->config, "Read these settings", "FILE"},
        {"store", 0, 0, G_OPTION_ARG_FILENAME, &options->store, "Find the stores here", "DIR"},
        {"socket", 0, 0, G_OPTION_ARG_FILENAME, &options->socket, "Listen here", "unix:PATH"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &options->check, "Check the settings and exit", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->version, "Show the version", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, "Tells the mail server each message's folder, and why.");
    g_option_context_set_description(
        context, "Example:\n  whyfolder-milter --socket unix:/run/whyfolder/milter.sock\n");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return FALSE;
    return argc == 1 || wf_fail(error, WF_ERROR_USAGE, "unexpected \"%s\"; see --help", argv[1]);
}

static gboolean write_metrics(GError **error)
{
    return !settings->metrics_file || wf_metrics_write(&metrics, settings->metrics_file, error);
}

static gboolean on_metrics_due(G_GNUC_UNUSED gpointer unused)
{
    g_autoptr(GError) error = NULL;
    if (!write_metrics(&error))
        wf_log("%s", error->message);
    return G_SOURCE_CONTINUE;
}

static gboolean on_stop(G_GNUC_UNUSED gpointer unused)
{
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

static gboolean on_workers_lost(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition,
                                G_GNUC_UNUSED gpointer unused)
{
    workers_failed = TRUE;
    g_main_loop_quit(loop);
    return G_SOURCE_REMOVE;
}

static gboolean on_hangup(G_GNUC_UNUSED gpointer unused)
{
    wf_log("ignoring SIGHUP: stores are always current, and new settings need a restart");
    return G_SOURCE_CONTINUE;
}

static gpointer run_libmilter(G_GNUC_UNUSED gpointer unused)
{
    g_atomic_int_set(&libmilter_failed, smfi_main() != MI_SUCCESS);
    g_idle_add(on_stop, NULL);
    return NULL;
}

/* libmilter's own signal handling takes five seconds to stop, and stops on SIGHUP too. Linux offers
 * a signal to the main thread first, so we handle signals in that thread, and run libmilter in
 * another. */
static gboolean serve(const WfListener *listener, GError **error)
{
    signal(SIGPIPE, SIG_IGN);
    workers = wf_sorter_start(settings, error);
    if (!workers)
        return FALSE;
    wf_filter_use_workers(workers);

    loop = g_main_loop_new(NULL, FALSE);
    g_unix_fd_add(wf_workers_descriptor(workers), G_IO_HUP, on_workers_lost, NULL);
    g_unix_signal_add(SIGTERM, on_stop, NULL);
    g_unix_signal_add(SIGINT, on_stop, NULL);
    g_unix_signal_add(SIGHUP, on_hangup, NULL);
    if (settings->metrics_file)
        g_timeout_add_seconds(METRICS_SECONDS, on_metrics_due, NULL);
    wf_slow_callbacks_watch();
    g_thread_unref(g_thread_new("libmilter", run_libmilter, NULL));

    wf_log("listening on %s for the stores in %s", listener->path, settings->store);
    sd_notify(0, "READY=1");
    wf_watchdog_start(workers);
    g_main_loop_run(loop);
    sd_notify(0, "STOPPING=1");

    /* Removing the socket may fail now that we have no privileges. The next start then replaces
     * it. */
    unlink(listener->path);
    wf_filter_drain();
    wf_workers_stop(workers);
    on_metrics_due(NULL);
    if (workers_failed)
        return wf_fail(error, WF_ERROR_IO, "the process that starts the workers has ended");
    if (g_atomic_int_get(&libmilter_failed))
        return wf_fail(error, WF_ERROR_IO, "libmilter gave up; the system log says why");
    wf_log("stopped");
    return TRUE;
}

/* These settings make malloc return a huge message's memory to the system once it is freed, and
 * keep libmilter's many threads from each getting a heap of their own. */
static void limit_heap(void)
{
    mallopt(M_MMAP_THRESHOLD, 4 * WF_BUDGET_OWN);
    mallopt(M_TRIM_THRESHOLD, 8 * WF_BUDGET_OWN);
    mallopt(M_ARENA_MAX, 2 * (int)g_get_num_processors());
}

/* libmilter loops at full speed if it runs out of file descriptors, so we allow as many as we
 * can. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = CLAMP(DESCRIPTORS_WANTED, limit.rlim_cur, limit.rlim_max);
    setrlimit(RLIMIT_NOFILE, &limit);
}

static gboolean check_metrics_directory(GError **error)
{
    if (!settings->metrics_file)
        return TRUE;
    g_autofree char *directory = g_path_get_dirname(settings->metrics_file);
    return eaccess(directory, W_OK | X_OK) == 0 ||
           wf_fail_errno(error, errno, "metrics_file: cannot write in %s", directory);
}

static gboolean drop_privileges(GError **error)
{
    return wf_account_assume(settings, FALSE, error) && check_metrics_directory(error);
}

static gboolean run(const Options *options, GError **error)
{
    if (options->version) {
        puts("whyfolder-milter " PACKAGE_VERSION);
        return TRUE;
    }
    settings = wf_settings_load(options->config, options->store, error);
    if (!settings)
        return FALSE;
    g_autoptr(WfListener) listener =
        wf_listener_new(settings, options->socket ? options->socket : settings->socket, error);
    if (!listener)
        return FALSE;
    if (options->check) {
        if (!drop_privileges(error))
            return FALSE;
        printf("The settings are good: socket %s, stores in %s\n", listener->path, settings->store);
        return TRUE;
    }

    limit_heap();
    raise_descriptor_limit();
    wf_mail_init();
    g_autofree char *keys = wf_seal_keys_directory(listener->path);
    uid_t account;
    if (!wf_filter_register(settings, keys, &metrics, error) ||
        !wf_listener_open(listener, error) || !wf_account_find(settings, &account, error) ||
        !wf_seal_prepare(keys, account, error))
        return FALSE;
    return wf_own_socket_hold(listener->path, error) && drop_privileges(error) &&
           write_metrics(error) && serve(listener, error);
}

int main(int argc, char **argv)
{
    /* Only the character set is taken from the locale, so that numbers in the log and in the
     * metrics always have a decimal point. */
    setlocale(LC_CTYPE, "");
    Options options = {0};
    g_autoptr(GError) error = NULL;
    if (!parse_options(&options, argc, argv, &error) || !run(&options, &error))
        wf_log("%s", error->message);
    g_free(options.config);
    g_free(options.store);
    g_free(options.socket);
    return error ? wf_error_exit_status(error) : 0;
}
