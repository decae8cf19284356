/* The requests about pictures and concepts, and their replies. */
#pragma once

#include "learner/base/process.h"
#include "learner/concept/descriptor.h"

#define WF_PICTURE_BYTES_MAX (256 * 1024 * 1024)
#define WF_PICTURE_MEGAPIXELS_MAX 120
#define WF_PICTURE_SIDE_MAX 100000 /* a thread of a picture is slow out of all proportion */
#define WF_THUMBNAIL_SIDE 256
#define WF_THUMBNAIL_BYTES_MAX (64 * 1024)
#define WF_REPLY_BYTES_MAX (32 * 1024 * 1024)

/* The decoder ends itself when one request takes longer. Its client may give up sooner. */
#define WF_DECODER_SECONDS_MAX 60

/* The longest that wf_process_ask() waits. */
#define WF_PROCESS_SECONDS_MAX 120

typedef struct {
    guint32 width, height; /* as stored, before any rotation */
    WfDescriptor descriptor;
} WfDescription;

/* A GVariant: rows, columns, headings (column, text), cells (row, column, label, thumbnail). */
#define WF_SHEET_TYPE "(yya(ys)a(yysay))"
#define WF_SHEET_CELLS_MAX 16 /* across, and down */

/* wf_frame_receive() for a reply, which must be WF_REPLY_DONE. A refused picture is
 * WF_ERROR_DATA. */
GBytes *wf_reply_receive(int socket, gsize length_max, gint64 deadline, GError **error);

/* Starts the program if need be, makes one request, and ends the process. Returns the reply. */
GBytes *wf_process_ask(WfProcess *process, const char *program, WfHelperRequest request,
                       GBytes *content, GError **error);
