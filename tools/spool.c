/* whyfolder-spool [--config FILE] USER COPY|APPEND FROM TO <MESSAGE
 *
 * Dovecot runs this for each message that a user moves, while their mail program waits. So it only
 * writes the move down, and leaves one process behind to have the moves learned when they stop. */
#include "learner/spool.h"
#include "learner/account.h"
#include "learner/address.h"
#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/helper.h"
#include "learner/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <syslog.h>
#include <unistd.h>

/* Moves are learned once none has come for a moment, or in any case after a while. */
#define QUIET (G_TIME_SPAN_SECOND / 2)
#define WAITS_MOST 120

#define NICENESS 10
#define WATCH_FILE "moves.watch"

/* Each mailbox has one waiting process, which is the one that has this file locked. Returns -1 if
 * another has the lock. */
static int claim_watch(const char *directory)
{
    g_autofree char *path = g_build_filename(directory, WATCH_FILE, NULL);
    int fd = open(path, O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0)
        return fd;
    close(fd);
    return -1;
}

static void wait_for_quiet(const char *directory)
{
    for (guint waits = 0; waits < WAITS_MOST; waits++) {
        g_usleep(QUIET);
        if (wf_spool_backlog(directory).newest < g_get_real_time() - QUIET / 2)
            return;
    }
}

static gboolean run_learner(const WfSettings *settings, const char *name)
{
    g_autofree char *program = wf_helper_main_path();
    const char *argv[] = {program, "moves", "--user", name, "--config", settings->path, NULL};
    if (!settings->path)
        argv[G_N_ELEMENTS(argv) - 3] = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    if (g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                     &complaint, &status, &error) &&
        g_spawn_check_wait_status(status, &error))
        return TRUE;
    syslog(LOG_MAIL | LOG_ERR, "cannot learn the moves of %s: %s", name,
           complaint && *complaint ? complaint : error->message);
    return FALSE;
}

/* Dovecot waits until nobody has its pipes open. */
static gboolean detach(void)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (null < 0 || dup2(null, fd) < 0)
            return FALSE;
    G_GNUC_UNUSED int harmless = nice(NICENESS);
    return setsid() >= 0;
}

/* If this fails, the moves stay spooled for the next move or import. */
static void start_watcher(const WfSettings *settings, const char *name, const char *directory)
{
    int watch = claim_watch(directory);
    if (watch < 0 || fork() != 0)
        return;
    for (gboolean ok = detach(); ok && watch >= 0;) {
        wait_for_quiet(directory);
        ok = run_learner(settings, name);
        /* A move that comes after we let go starts its own waiting process. One that came before is
         * noticed here. */
        close(watch);
        watch = wf_spool_backlog(directory).moves > 0 ? claim_watch(directory) : -1;
    }
    _exit(EXIT_SUCCESS);
}

/* All of it is read, even if none is wanted: Dovecot takes a closed pipe for a failure. */
static GByteArray *read_message(GError **error)
{
    g_autoptr(GByteArray) message = g_byte_array_new();
    guint8 buffer[BUFSIZ];
    for (gsize count; (count = fread(buffer, 1, sizeof buffer, stdin)) > 0;)
        g_byte_array_append(message, buffer, MIN(count, (gsize)WF_MESSAGE_MAX - message->len));
    if (!ferror(stdin))
        return g_steal_pointer(&message);
    wf_fail_errno(error, errno, "cannot read the message");
    return NULL;
}

/* Most moves are deletions. The learner would drop them too, but they need not be written. */
static gboolean is_unlearned(const WfSettings *settings, const char *imap_name)
{
    g_autofree char *typed = g_strdelimit(g_strdup(imap_name), settings->separator, '/');
    g_autofree char *name = wf_folder_name_clean(typed, NULL);
    return !name || wf_folder_is_unlearned(settings, name);
}

static gboolean spool(const char *config, char **words, GError **error)
{
    g_autoptr(GByteArray) message = read_message(error);
    g_autoptr(WfSettings) settings = message ? wf_settings_load(config, NULL, error) : NULL;
    if (!settings || !wf_account_assume(settings, FALSE, error))
        return FALSE;
    WfMove move = {.time = g_get_real_time(),
                   .appended = g_str_equal(words[1], "APPEND"),
                   .from = words[2],
                   .to = words[3],
                   .message = message->data,
                   .size = message->len};
    g_autofree char *name = wf_address_mailbox(settings, words[0], NULL);
    g_autofree char *directory = name ? wf_address_store_path(settings, name) : NULL;
    if (!name || !wf_spool_is_wanted(directory) || is_unlearned(settings, move.to))
        return TRUE;
    gboolean ok = wf_spool_add(directory, &move, error);
    start_watcher(settings, name, directory);
    return ok;
}

int main(int argc, char **argv)
{
    enum {
        WORDS = 4
    };
    g_autoptr(GError) error = NULL;
    gboolean configured = argc == WORDS + 3 && g_str_equal(argv[1], "--config");
    signal(SIGXFSZ, SIG_IGN);
    if (!configured && argc != WORDS + 1)
        wf_fail(&error, WF_ERROR_USAGE,
                "usage: whyfolder-spool [--config FILE] USER COPY|APPEND FROM TO <MESSAGE");
    else if (spool(configured ? argv[2] : NULL, argv + argc - WORDS, &error))
        return EXIT_SUCCESS;
    g_assert(error);
    fprintf(stderr, "whyfolder-spool: %s\n", error->message);
    return wf_error_exit_status(error);
}
