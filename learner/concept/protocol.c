#include "learner/concept/protocol.h"

#include "learner/error.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

static gboolean await(int socket, short event, gint64 deadline, GError **error)
{
    gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
    if (left <= 0)
        return wf_fail(error, WF_ERROR_BUSY, "the helper program took too long");
    struct pollfd wanted = {.fd = socket, .events = event};
    if (poll(&wanted, 1, MIN(left, G_MAXINT)) < 0 && errno != EINTR)
        return wf_fail(error, WF_ERROR_IO, "cannot wait for the helper program: %s",
                       g_strerror(errno));
    return TRUE;
}

/* `event` is POLLIN to receive the bytes, or POLLOUT to send them. */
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

static gboolean check_reply(guint32 reply, GError **error)
{
    switch (reply) {
    case WF_REPLY_DONE:
        return TRUE;
    case WF_REPLY_OTHER_FORMAT:
        return wf_fail(error, WF_ERROR_DATA, "not a JPEG, PNG, GIF, WebP, TIFF or HEIC picture");
    case WF_REPLY_CORRUPT:
        return wf_fail(error, WF_ERROR_DATA, "the picture is damaged");
    case WF_REPLY_TOO_MANY_PIXELS:
        return wf_fail(error, WF_ERROR_DATA,
                       "the picture has more than %d megapixels, or %d pixels on a side",
                       WF_PICTURE_MEGAPIXELS_MAX, WF_PICTURE_SIDE_MAX);
    case WF_REPLY_NO_SANDBOX:
        return wf_fail(error, WF_ERROR_CONFIG,
                       "the picture decoder cannot sandbox itself: it needs seccomp and /proc");
    default:
        return wf_fail(error, WF_ERROR_IO, "the helper program's answer makes no sense");
    }
}

GBytes *wf_reply_receive(int socket, gsize length_max, gint64 deadline, GError **error)
{
    guint32 reply;
    g_autoptr(GBytes) content = wf_frame_receive(socket, &reply, length_max, deadline, error);
    return content && check_reply(reply, error) ? g_steal_pointer(&content) : NULL;
}
