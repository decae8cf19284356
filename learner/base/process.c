#include "learner/base/process.h"

#include "learner/error.h"
#include "learner/helper.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

void wf_process_stop(WfProcess *process)
{
    if (!process->id)
        return;
    close(process->socket);
    kill(process->id, SIGKILL);
    while (waitpid(process->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    process->id = 0;
}

/* An idle helper has nothing to say: anything on its socket means that it died or went astray. */
static gboolean is_idle(const WfProcess *process)
{
    char byte;
    return recv(process->socket, &byte, 1, MSG_DONTWAIT | MSG_PEEK) < 0 && errno == EAGAIN;
}

/* GLib closes every other descriptor in the child, the store's among them. */
gboolean wf_process_start(WfProcess *process, const char *program, GError **error)
{
    if (process->id && is_idle(process))
        return TRUE;
    wf_process_stop(process);

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return wf_fail_errno(error, errno, "cannot make a socket for %s", program);
    char *arguments[] = {(char *)program, NULL};
    g_auto(GStrv) environment = wf_helper_environment();
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    g_autoptr(GError) failure = NULL;
    gboolean started = g_spawn_async_with_fds(NULL, arguments, environment, flags, NULL, NULL,
                                              &process->id, ends[1], -1, -1, &failure);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return wf_fail(error, WF_ERROR_CONFIG, "a helper program is needed: %s", failure->message);
    }
    process->socket = ends[0];
    return TRUE;
}
