/* whyfolder-decoder: answers the requests of learner/concept/protocol.h from inside a sandbox. */
#include "learner/concept/decoder/decode.h"
#include "learner/concept/decoder/sandbox.h"
#include "learner/concept/decoder/sheet.h"

#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#define NO_DEADLINE G_MAXINT64

static gboolean reply(WfReply kind, GBytes *content)
{
    return wf_frame_send(STDIN_FILENO, kind, content, NO_DEADLINE, NULL);
}

static gboolean answer_picture(GBytes *picture, gboolean with_thumbnail)
{
    WfSeen seen;
    g_autoptr(GBytes) thumbnail = NULL;
    WfReply outcome = wf_decode(picture, &seen, with_thumbnail ? &thumbnail : NULL);
    if (outcome != WF_REPLY_DONE)
        return reply(outcome, NULL);
    GByteArray *answer = g_byte_array_append(g_byte_array_new(), (guint8 *)&seen, sizeof seen);
    if (thumbnail)
        g_byte_array_append(answer, g_bytes_get_data(thumbnail, NULL), g_bytes_get_size(thumbnail));
    g_autoptr(GBytes) content = g_byte_array_free_to_bytes(answer);
    return reply(WF_REPLY_DONE, content);
}

static gboolean answer_sheet(WfCanvas *canvas)
{
    g_autoptr(GBytes) png = canvas ? wf_canvas_finish(canvas) : NULL;
    return reply(png ? WF_REPLY_DONE : WF_REPLY_CORRUPT, png);
}

/* FALSE when there will be no more requests. */
static gboolean serve(gboolean first)
{
    guint32 request;
    g_autoptr(GBytes) content =
        wf_frame_receive(STDIN_FILENO, &request, WF_PICTURE_BYTES_MAX, NO_DEADLINE, NULL);
    if (!content)
        return FALSE;
    /* Our client may be gone by the time that a picture has us spinning. */
    alarm(WF_DECODER_SECONDS_MAX);
    g_autoptr(WfCanvas) canvas =
        first && request == WF_REQUEST_SHEET ? wf_canvas_new(content) : NULL;
    if (first && !wf_sandbox_enter()) {
        reply(WF_REPLY_NO_SANDBOX, NULL);
        return FALSE;
    }
    gboolean answered = request == WF_REQUEST_SHEET
                            ? answer_sheet(canvas)
                            : answer_picture(content, request == WF_REQUEST_THUMBNAIL);
    alarm(0);
    return answered;
}

int main(int argc, G_GNUC_UNUSED char **argv)
{
    if (argc > 1 || isatty(STDIN_FILENO)) {
        fputs("whyfolder-decoder is started by whyfolder: see whyfolder-concept(1)\n", stderr);
        return EX_USAGE;
    }
    if (!wf_decode_init())
        return EX_SOFTWARE;
    for (gboolean first = TRUE; serve(first); first = FALSE)
        continue;
    /* The libraries' exit handlers want calls that the sandbox forbids. */
    _exit(EX_OK);
}
