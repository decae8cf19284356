#include "learner/base/spawner.h"

#include "learner/base/channel.h"
#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* In the spawner and in each worker, the socket has the first descriptor after the standard ones.
 */
#define SOCKET 3

#define END_SECONDS 1
#define REPLY_WAIT (30 * G_TIME_SPAN_SECOND)

typedef enum {
    ORDER_FORK, /* comes with the worker's socket; the reply is its id, or an errno negated */
    ORDER_END,  /* the reply to this and the next is the worker's status */
    ORDER_KILL,
    ORDER_PING,
} OrderKind;

typedef struct {
    OrderKind kind;
    pid_t worker;
} Order;

typedef union {
    struct cmsghdr head;
    char space[CMSG_SPACE(sizeof(int))];
} Attachment;

/* Makes the socket the one descriptor beyond the standard three and the shared one. */
static void keep_only(int socket, int shared)
{
    dup2(socket, SOCKET);
    fcntl(SOCKET, F_SETFD, FD_CLOEXEC);
    for (int fd = SOCKET + 1; fd < shared; fd++)
        close(fd);
    closefrom(MAX(SOCKET, shared) + 1);
}

static int fork_worker(const WfWorkersPlan *plan, int socket)
{
    pid_t spawner = getpid();
    pid_t worker = socket < 0 ? -1 : fork();
    if (worker != 0)
        return worker > 0 ? worker : -errno;
    /* Even a worker that hangs must not outlive its program. */
    if (prctl(PR_SET_PDEATHSIG, (long)SIGKILL, 0L, 0L, 0L) == 0 && getppid() == spawner) {
        keep_only(socket, plan->shared_descriptor);
        wf_worker_serve(plan, SOCKET);
    }
    exit(0); /* NOLINT(concurrency-mt-unsafe): a worker has one thread */
}

/* The worker's status, or -1 if it has not ended in time. One that is stuck in the kernel, on a
 * dead disk say, must not hold up the spawner. */
static int await_end(pid_t worker)
{
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    int status = -1;
    while (waitpid(worker, &status, WNOHANG) == 0 &&
           sigtimedwait(&ended, NULL, &(struct timespec){.tv_sec = END_SECONDS}) > 0)
        continue;
    return status;
}

static int end_worker(const Order *order)
{
    int status = order->kind == ORDER_END ? await_end(order->worker) : -1;
    if (status != -1 || waitpid(order->worker, &status, WNOHANG) != 0)
        return status;
    kill(order->worker, SIGKILL);
    return await_end(order->worker);
}

static gboolean receive_order(Order *order, int *attached)
{
    Attachment attachment;
    struct msghdr message = {.msg_iov = &(struct iovec){order, sizeof *order},
                             .msg_iovlen = 1,
                             .msg_control = &attachment,
                             .msg_controllen = sizeof attachment};
    *attached = -1;
    if (TEMP_FAILURE_RETRY(recvmsg(SOCKET, &message, 0)) != sizeof *order)
        return FALSE;
    if (CMSG_FIRSTHDR(&message))
        memcpy(attached, CMSG_DATA(&attachment.head), sizeof *attached);
    return TRUE;
}

static void obey_orders(const WfWorkersPlan *plan)
{
    /* A terminal or a service manager signals every process of the program, and it is for the
     * program's own process to decide when the workers end. */
    static const int held[] = {SIGHUP, SIGINT, SIGTERM, SIGCHLD};
    sigset_t signals;
    sigemptyset(&signals);
    for (gsize i = 0; i < G_N_ELEMENTS(held); i++)
        sigaddset(&signals, held[i]);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    Order order;
    for (int attached; receive_order(&order, &attached);) {
        int reply = 0;
        if (order.kind == ORDER_FORK)
            reply = fork_worker(plan, attached);
        else if (order.kind != ORDER_PING)
            reply = end_worker(&order);
        if (attached >= 0)
            close(attached);
        send(SOCKET, &reply, sizeof reply, MSG_NOSIGNAL);
    }
}

gboolean wf_spawner_start(WfSpawner *spawner, const WfWorkersPlan *plan, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
        return wf_fail_errno(error, errno, "cannot make a socket for worker processes");
    /* Otherwise each worker would write what is buffered once more as it ends. */
    fflush(NULL);
    pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        keep_only(ends[1], plan->shared_descriptor);
        obey_orders(plan);
        _exit(0);
    }
    if (id < 0) {
        wf_fail_errno(error, errno, "cannot start a process");
        close(ends[0]);
    } else {
        *spawner = (WfSpawner){.id = id, .socket = ends[0]};
        g_mutex_init(&spawner->lock);
    }
    close(ends[1]);
    return id > 0;
}

void wf_spawner_stop(WfSpawner *spawner)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spawner->lock);
    if (!spawner->id)
        return;
    /* The signal is refused if we have given up privileges since the start. */
    shutdown(spawner->socket, SHUT_RDWR);
    kill(spawner->id, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(spawner->id, NULL, 0));
    spawner->id = 0;
}

void wf_spawner_clear(WfSpawner *spawner)
{
    wf_spawner_stop(spawner);
    close(spawner->socket);
    g_mutex_clear(&spawner->lock);
}

/* `attached` is a descriptor that goes with the order, or -1. */
static gboolean give_order(WfSpawner *spawner, Order order, int attached, int *reply)
{
    Attachment attachment = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&order, sizeof order}, .msg_iovlen = 1};
    if (attached >= 0) {
        attachment.head.cmsg_level = SOL_SOCKET;
        attachment.head.cmsg_type = SCM_RIGHTS;
        attachment.head.cmsg_len = CMSG_LEN(sizeof attached);
        memcpy(CMSG_DATA(&attachment.head), &attached, sizeof attached);
        message.msg_control = &attachment;
        message.msg_controllen = sizeof attachment;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&spawner->lock);
    if (sendmsg(spawner->socket, &message, MSG_NOSIGNAL) < 0)
        return FALSE;
    if (wf_channel_await(spawner->socket, POLLIN, g_get_monotonic_time() + REPLY_WAIT) == 0 &&
        recv(spawner->socket, reply, sizeof *reply, 0) == sizeof *reply)
        return TRUE;
    /* A reply that came late would be taken for that of the next order. */
    shutdown(spawner->socket, SHUT_RDWR);
    errno = EPIPE;
    return FALSE;
}

pid_t wf_spawner_fork(WfSpawner *spawner, int socket)
{
    int reply = 0;
    if (!give_order(spawner, (Order){ORDER_FORK, 0}, socket, &reply))
        return -1;
    if (reply > 0)
        return reply;
    errno = -reply;
    return -1;
}

int wf_spawner_end(WfSpawner *spawner, pid_t worker, gboolean at_once)
{
    int status = -1;
    give_order(spawner, (Order){at_once ? ORDER_KILL : ORDER_END, worker}, -1, &status);
    return status;
}

gboolean wf_spawner_responds(WfSpawner *spawner)
{
    int reply = 0;
    return give_order(spawner, (Order){ORDER_PING, 0}, -1, &reply);
}
