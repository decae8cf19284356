#include "tools/stop.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* Enough to finish a move. An import that takes longer goes on from there the next time. */
#define GRACE_SECONDS 5

static int ends[2] = {-1, -1};
static volatile sig_atomic_t stopping;

static void on_signal(G_GNUC_UNUSED int number)
{
    int saved = errno;
    if (stopping || write(ends[1], "", 1) != 1)
        _exit(0);
    stopping = 1;
    alarm(GRACE_SECONDS);
    errno = saved;
}

int wf_stop_on_signal(GError **error)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGALRM};
    if (pipe2(ends, O_CLOEXEC) < 0) {
        wf_fail_errno(error, errno, "cannot make a pipe");
        return -1;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(signals); i++) {
        /* nohup(1) has asked for SIGHUP to be ignored. */
        struct sigaction old;
        if (signals[i] != SIGHUP || sigaction(SIGHUP, NULL, &old) < 0 || old.sa_handler != SIG_IGN)
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    return ends[0];
}

gboolean wf_stop_wait(guint milliseconds)
{
    poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, (int)milliseconds);
    return stopping;
}
