#include "milter/watchdog.h"

#include "milter/own-socket.h"

#include <errno.h>
#include <libmilter/mfapi.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

/* Several checks fall in each period, so that one slow answer does not cause a restart. */
#define CHECKS_A_PERIOD 4

static struct {
    WfWorkers *workers;
    uint64_t microseconds;
} watchdog;

/* Opens a conversation as a mail server does, and ends it once it has been answered. */
static gboolean negotiate(int fd)
{
    const guint32 offer[] = {GUINT32_TO_BE(SMFI_PROT_VERSION), GUINT32_TO_BE(SMFI_CURR_ACTS),
                             GUINT32_TO_BE(SMFI_CURR_PROT)};
    const guint32 lengths[] = {GUINT32_TO_BE(1 + sizeof offer), GUINT32_TO_BE(1)};
    struct iovec packets[] = {
        {(void *)&lengths[0], sizeof *lengths},
        {&(char){SMFIC_OPTNEG}, 1},
        {(void *)offer, sizeof offer},
        {(void *)&lengths[1], sizeof *lengths},
        {&(char){SMFIC_QUIT}, 1},
    };
    struct msghdr message = {.msg_iov = packets, .msg_iovlen = G_N_ELEMENTS(packets)};
    char answer[64];
    gssize received = 0;
    if (sendmsg(fd, &message, MSG_NOSIGNAL) > 0)
        received = recv(fd, answer, sizeof answer, MSG_WAITALL);
    return received > 0;
}

static gboolean socket_answers(void)
{
    int fd = wf_own_socket_connect();
    /* If the socket's permissions shut us out, we cannot test it. That does not mean that the
     * milter hangs, so it counts as success. */
    if (fd < 0)
        return errno == EACCES;
    gboolean answers = negotiate(fd);
    close(fd);
    return answers;
}

/* The checks need no time limits. If one of them hangs, systemd gets no report and restarts us. */
static gpointer keep_watch(G_GNUC_UNUSED gpointer unused)
{
    for (;; g_usleep(watchdog.microseconds / CHECKS_A_PERIOD))
        if (socket_answers() && wf_workers_respond(watchdog.workers))
            sd_notify(0, "WATCHDOG=1");
    return NULL;
}

void wf_watchdog_start(WfWorkers *workers)
{
    if (sd_watchdog_enabled(0, &watchdog.microseconds) <= 0)
        return;
    watchdog.workers = workers;
    g_thread_unref(g_thread_new("watchdog", keep_watch, NULL));
}
