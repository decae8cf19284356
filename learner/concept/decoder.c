#include "learner/concept/decoder.h"

#include "learner/error.h"

#include <string.h>

struct WfDecoder {
    char *program;
    WfProcess process;
};

WfDecoder *wf_decoder_new(const char *program)
{
    WfDecoder *decoder = g_new0(WfDecoder, 1);
    decoder->program = g_strdup(program);
    return decoder;
}

void wf_decoder_free(WfDecoder *decoder)
{
    if (!decoder)
        return;
    wf_process_stop(&decoder->process);
    g_free(decoder->program);
    g_free(decoder);
}

gboolean wf_decoder_receive(int socket, gint64 deadline, WfDescription *description,
                            GBytes **thumbnail, GError **error)
{
    gsize length_max = sizeof *description + (thumbnail ? WF_THUMBNAIL_BYTES_MAX : 0);
    g_autoptr(GBytes) content = wf_reply_receive(socket, length_max, deadline, error);
    if (!content)
        return FALSE;
    gsize size = g_bytes_get_size(content);
    if (size < sizeof *description)
        return wf_fail(error, WF_ERROR_IO, "the picture decoder's answer is too short");
    memcpy(description, g_bytes_get_data(content, NULL), sizeof *description);
    if (thumbnail)
        *thumbnail =
            g_bytes_new_from_bytes(content, sizeof *description, size - sizeof *description);
    return TRUE;
}

gboolean wf_decoder_describe(WfDecoder *decoder, GBytes *picture, WfAllowance *allowance,
                             WfDescription *description, GBytes **thumbnail, GError **error)
{
    if (g_bytes_get_size(picture) > WF_PICTURE_BYTES_MAX)
        return wf_fail(error, WF_ERROR_DATA, "the picture is larger than %d MiB",
                       WF_PICTURE_BYTES_MAX >> 20);
    WfHelperRequest request = thumbnail ? WF_REQUEST_THUMBNAIL : WF_REQUEST_DESCRIPTOR;
    g_autoptr(GError) failure = NULL;
    if (wf_process_start(&decoder->process, decoder->program, &failure) &&
        wf_allowance_request(allowance, &decoder->process, request, picture, &failure) &&
        wf_decoder_receive(decoder->process.socket, allowance->deadline, description, thumbnail,
                           &failure))
        return TRUE;
    if (!g_error_matches(failure, WF_ERROR, WF_ERROR_DATA))
        wf_process_stop(&decoder->process);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
