#include "learner/base/channel.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

/* A worker that has gone astray must not make its pool allocate without bound. The largest packets
 * hold one message, or its pictures. */
#define TEXT_MAX (1 << 20)
#define CONTENT_MAX (256 << 20)

/* Both ends are the same program, so numbers are in the machine's order. */
typedef struct {
    guint8 failed, error_kind, last, unused;
    guint32 text_size, content_size;
} Head;

void wf_packet_clear(WfPacket *packet)
{
    g_clear_pointer(&packet->text, g_free);
    g_clear_pointer(&packet->content, g_bytes_unref);
}

int wf_channel_await(int socket, short event, gint64 deadline)
{
    for (;;) {
        gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        if (left <= 0)
            return ETIMEDOUT;
        int ready = poll(&(struct pollfd){socket, event, 0}, 1, (int)MIN(left, G_MAXINT));
        if (ready > 0)
            return 0;
        if (ready < 0 && errno != EINTR)
            return errno;
    }
}

/* Drops the bytes that have been moved, and then any piece that is empty. */
static void advance(struct msghdr *message, gsize moved)
{
    for (; message->msg_iovlen > 0; message->msg_iov++, message->msg_iovlen--) {
        struct iovec *piece = message->msg_iov;
        if (moved < piece->iov_len) {
            *piece = (struct iovec){(char *)piece->iov_base + moved, piece->iov_len - moved};
            return;
        }
        moved -= piece->iov_len;
    }
}

/* `event` is POLLIN to fill the pieces, or POLLOUT to send them. */
static int transfer(int socket, short event, struct iovec *pieces, gsize count, gint64 deadline)
{
    struct msghdr message = {.msg_iov = pieces, .msg_iovlen = count};
    int status = 0;
    advance(&message, 0);
    while (!status && message.msg_iovlen > 0) {
        gssize moved = event == POLLIN ? recvmsg(socket, &message, MSG_DONTWAIT)
                                       : sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0)
            advance(&message, (gsize)moved);
        else if (moved == 0)
            status = EPIPE;
        else
            status = errno == EAGAIN ? wf_channel_await(socket, event, deadline) : errno;
    }
    return status;
}

int wf_channel_send(int socket, const WfPacket *packet, gint64 deadline)
{
    gsize size = 0;
    const void *content = packet->content ? g_bytes_get_data(packet->content, &size) : NULL;
    Head head = {.failed = packet->failed,
                 .error_kind = packet->error_kind,
                 .last = packet->last,
                 .text_size = packet->text ? MIN(strlen(packet->text), TEXT_MAX) : 0,
                 .content_size = size};
    struct iovec pieces[] = {
        {&head, sizeof head}, {packet->text, head.text_size}, {(void *)content, size}};
    return transfer(socket, POLLOUT, pieces, G_N_ELEMENTS(pieces), deadline);
}

int wf_channel_receive(int socket, WfPacket *packet, gint64 deadline)
{
    Head head = {0};
    int status = wf_channel_await(socket, POLLIN, deadline);
    if (!status)
        status = transfer(socket, POLLIN, &(struct iovec){&head, sizeof head}, 1, deadline);
    if (status)
        return status;
    if (head.text_size > TEXT_MAX || head.content_size > CONTENT_MAX)
        return EMSGSIZE;

    void *content = g_malloc(head.content_size);
    *packet = (WfPacket){head.failed, head.error_kind, head.last, g_malloc0(head.text_size + 1),
                         g_bytes_new_take(content, head.content_size)};
    struct iovec pieces[] = {{packet->text, head.text_size}, {content, head.content_size}};
    return transfer(socket, POLLIN, pieces, G_N_ELEMENTS(pieces), deadline);
}
