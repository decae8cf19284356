/* Answers the requests of learner/base/frame.h from inside a sandbox. */
#include "learner/concept-helpers.h"

#include "learner/concept/decoder/decode.h"
#include "learner/concept/decoder/sandbox.h"
#include "learner/concept/decoder/sheet.h"
#include "learner/mail/formats/formats.h"

#include <sysexits.h>
#include <unistd.h>

#define NO_DEADLINE G_MAXINT64

static gboolean reply(int socket, WfReply kind, GBytes *content)
{
    return wf_frame_send(socket, kind, content, NO_DEADLINE, NULL);
}

static gboolean answer_picture(int socket, GBytes *picture, gboolean with_thumbnail)
{
    WfDescription description;
    g_autoptr(GBytes) thumbnail = NULL;
    WfReply outcome = wf_decode(picture, &description, with_thumbnail ? &thumbnail : NULL);
    if (outcome != WF_REPLY_DONE)
        return reply(socket, outcome, NULL);
    GByteArray *answer =
        g_byte_array_append(g_byte_array_new(), (guint8 *)&description, sizeof description);
    if (thumbnail)
        g_byte_array_append(answer, g_bytes_get_data(thumbnail, NULL), g_bytes_get_size(thumbnail));
    g_autoptr(GBytes) content = g_byte_array_free_to_bytes(answer);
    return reply(socket, WF_REPLY_DONE, content);
}

static gboolean answer_sheet(int socket, WfCanvas *canvas)
{
    g_autoptr(GBytes) png = canvas ? wf_canvas_finish(canvas) : NULL;
    return reply(socket, png ? WF_REPLY_DONE : WF_REPLY_CORRUPT, png);
}

static gboolean answer_document(int socket, WfHelperRequest request, GBytes *document)
{
    g_autoptr(GBytes) content = NULL;
    WfReply outcome = wf_format_read(request, document, &content);
    return reply(socket, outcome, content);
}

/* FALSE when there will be no more requests. */
static gboolean serve(int socket, gboolean first)
{
    guint32 request;
    g_autoptr(GBytes) content =
        wf_frame_receive(socket, &request, WF_PICTURE_BYTES_MAX, NO_DEADLINE, NULL);
    if (!content)
        return FALSE;
    /* Our client may be gone by the time that a picture has us spinning. */
    alarm(WF_DECODER_SECONDS_MAX);
    /* A client asks only about documents or only about pictures, and libvips is slow to start. */
    gboolean is_document = request >= WF_REQUEST_CALENDAR;
    if (first && !is_document && !wf_decode_init())
        return FALSE;
    g_autoptr(WfCanvas) canvas =
        first && request == WF_REQUEST_SHEET ? wf_canvas_new(content) : NULL;
    if (first && !wf_sandbox_enter()) {
        reply(socket, WF_REPLY_NO_SANDBOX, NULL);
        return FALSE;
    }
    gboolean answered = is_document ? answer_document(socket, request, content)
                        : request == WF_REQUEST_SHEET
                            ? answer_sheet(socket, canvas)
                            : answer_picture(socket, content, request == WF_REQUEST_THUMBNAIL);
    alarm(0);
    return answered;
}

int wf_decoder_serve(int socket)
{
    for (gboolean first = TRUE; serve(socket, first); first = FALSE)
        continue;
    return EX_OK;
}
