#include "learner/base/frame.h"

#include "learner/base/channel.h"
#include "learner/error.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

static gboolean await(int socket, short event, gint64 deadline, GError **error)
{
    int status = wf_channel_await(socket, event, deadline);
    if (status == ETIMEDOUT)
        return wf_fail(error, WF_ERROR_BUSY, "the helper program took too long");
    return status == 0 || wf_fail(error, WF_ERROR_IO, "cannot wait for the helper program: %s",
                                  g_strerror(status));
}

/* `event` is POLLIN to receive the bytes, or POLLOUT to send them. This cannot share the loop in
 * channel.c, because the decoder's sandbox forbids sendmsg(2) and recvmsg(2), which can pass
 * descriptors. */
static gboolean transfer(int socket, short event, void *bytes, gsize size, gint64 deadline,
                         GError **error)
{
    for (gsize done = 0; done < size;) {
        if (!await(socket, event, deadline, error))
            return FALSE;
        char *rest = (char *)bytes + done;
        gssize moved = event == POLLIN
                           ? recv(socket, rest, size - done, MSG_DONTWAIT)
                           : send(socket, rest, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (moved > 0)
            done += moved;
        else if (moved == 0 || (errno != EAGAIN && errno != EINTR))
            return wf_fail(error, WF_ERROR_IO, "the helper program stopped");
    }
    return TRUE;
}

gboolean wf_frame_send(int socket, guint32 kind, GBytes *content, gint64 deadline, GError **error)
{
    gsize size = 0;
    const void *bytes = content ? g_bytes_get_data(content, &size) : NULL;
    WfFrame frame = {kind, size};
    return transfer(socket, POLLOUT, &frame, sizeof frame, deadline, error) &&
           transfer(socket, POLLOUT, (void *)bytes, size, deadline, error);
}

GBytes *wf_frame_receive(int socket, guint32 *kind, gsize length_max, gint64 deadline,
                         GError **error)
{
    WfFrame frame = {0};
    if (!transfer(socket, POLLIN, &frame, sizeof frame, deadline, error))
        return NULL;
    if (frame.length > length_max) {
        wf_fail(error, WF_ERROR_IO, "the helper program's answer is too long");
        return NULL;
    }
    g_autofree void *bytes = g_malloc(frame.length);
    if (!transfer(socket, POLLIN, bytes, frame.length, deadline, error))
        return NULL;
    *kind = frame.kind;
    return g_bytes_new_take(g_steal_pointer(&bytes), frame.length);
}
