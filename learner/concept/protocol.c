#include "learner/concept/protocol.h"

#include "learner/error.h"

static gboolean check_reply(guint32 reply, GError **error)
{
    switch (reply) {
    case WF_REPLY_DONE:
        return TRUE;
    case WF_REPLY_OTHER_FORMAT:
        return wf_fail(error, WF_ERROR_DATA, "not a JPEG, PNG, GIF, WebP, TIFF or HEIC picture");
    case WF_REPLY_ENCRYPTED:
        return wf_fail(error, WF_ERROR_DATA, "the PDF needs a password");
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

GBytes *wf_process_ask(WfProcess *process, const char *program, WfHelperRequest request,
                       GBytes *content, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + WF_PROCESS_SECONDS_MAX * G_TIME_SPAN_SECOND;
    GBytes *reply = NULL;
    if (wf_process_start(process, program, error) &&
        wf_frame_send(process->socket, request, content, deadline, error))
        reply = wf_reply_receive(process->socket, WF_REPLY_BYTES_MAX, deadline, error);
    wf_process_stop(process);
    return reply;
}
