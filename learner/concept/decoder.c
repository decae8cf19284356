#include "learner/concept/decoder.h"

#include "learner/error.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct WfDecoder {
    char *program;
    GPid process; /* 0 while there is none */
    int socket;
};

WfDecoder *wf_decoder_new(const char *program)
{
    WfDecoder *decoder = g_new0(WfDecoder, 1);
    decoder->program = g_strdup(program);
    return decoder;
}

static void stop(WfDecoder *decoder)
{
    if (!decoder->process)
        return;
    close(decoder->socket);
    kill(decoder->process, SIGKILL);
    while (waitpid(decoder->process, NULL, 0) < 0 && errno == EINTR)
        continue;
    decoder->process = 0;
}

void wf_decoder_free(WfDecoder *decoder)
{
    stop(decoder);
    g_free(decoder->program);
    g_free(decoder);
}

/* An idle decoder has nothing to say: anything on its socket means that it died or went astray. */
static gboolean is_idle(const WfDecoder *decoder)
{
    char byte;
    return recv(decoder->socket, &byte, 1, MSG_DONTWAIT | MSG_PEEK) < 0 && errno == EAGAIN;
}

/* GLib closes every other descriptor in the child, the store's among them. */
static gboolean start(WfDecoder *decoder, GError **error)
{
    if (decoder->process && is_idle(decoder))
        return TRUE;
    stop(decoder);

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return wf_fail_errno(error, errno, "cannot make a socket for the picture decoder");
    char *arguments[] = {decoder->program, NULL};
    GSpawnFlags flags =
        G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL;
    g_autoptr(GError) failure = NULL;
    gboolean started = g_spawn_async_with_fds(NULL, arguments, NULL, flags, NULL, NULL,
                                              &decoder->process, ends[1], -1, -1, &failure);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return wf_fail(error, WF_ERROR_CONFIG, "cannot start the picture decoder: %s",
                       failure->message);
    }
    decoder->socket = ends[0];
    return TRUE;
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
        return wf_fail(error, WF_ERROR_DATA, "the picture has more than %d megapixels",
                       WF_PICTURE_MEGAPIXELS_MAX);
    case WF_REPLY_NO_SANDBOX:
        return wf_fail(error, WF_ERROR_CONFIG,
                       "the picture decoder cannot sandbox itself: it needs seccomp and /proc");
    default:
        return wf_fail(error, WF_ERROR_IO, "the picture decoder's answer makes no sense");
    }
}

gboolean wf_decoder_receive(int socket, gint64 deadline, WfSeen *seen, GBytes **thumbnail,
                            GError **error)
{
    guint32 reply;
    gsize length_max = sizeof *seen + (thumbnail ? WF_THUMBNAIL_BYTES_MAX : 0);
    g_autoptr(GBytes) content = wf_frame_receive(socket, &reply, length_max, deadline, error);
    if (!content || !check_reply(reply, error))
        return FALSE;
    gsize size = g_bytes_get_size(content);
    if (size < sizeof *seen)
        return wf_fail(error, WF_ERROR_IO, "the picture decoder's answer is too short");
    memcpy(seen, g_bytes_get_data(content, NULL), sizeof *seen);
    if (thumbnail)
        *thumbnail = g_bytes_new_from_bytes(content, sizeof *seen, size - sizeof *seen);
    return TRUE;
}

gboolean wf_decoder_see(WfDecoder *decoder, GBytes *picture, gint64 deadline, WfSeen *seen,
                        GBytes **thumbnail, GError **error)
{
    if (g_bytes_get_size(picture) > WF_PICTURE_BYTES_MAX)
        return wf_fail(error, WF_ERROR_DATA, "the picture is larger than %d MiB",
                       WF_PICTURE_BYTES_MAX >> 20);
    WfRequest request = thumbnail ? WF_REQUEST_THUMBNAIL : WF_REQUEST_DESCRIPTOR;
    g_autoptr(GError) failure = NULL;
    if (start(decoder, &failure) &&
        wf_frame_send(decoder->socket, request, picture, deadline, &failure) &&
        wf_decoder_receive(decoder->socket, deadline, seen, thumbnail, &failure))
        return TRUE;
    if (!g_error_matches(failure, WF_ERROR, WF_ERROR_DATA))
        stop(decoder);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

GBytes *wf_decoder_draw(const char *program, GVariant *sheet, GError **error)
{
    g_autoptr(WfDecoder) decoder = wf_decoder_new(program);
    g_autoptr(GBytes) request = g_variant_get_data_as_bytes(sheet);
    gint64 deadline = g_get_monotonic_time() + WF_DECODER_SECONDS_MAX * G_TIME_SPAN_SECOND;
    if (!start(decoder, error) ||
        !wf_frame_send(decoder->socket, WF_REQUEST_SHEET, request, deadline, error))
        return NULL;
    guint32 reply;
    g_autoptr(GBytes) png =
        wf_frame_receive(decoder->socket, &reply, WF_SHEET_BYTES_MAX, deadline, error);
    return png && check_reply(reply, error) ? g_steal_pointer(&png) : NULL;
}
