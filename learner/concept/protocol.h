/* What passes between a helper program and its client, over a socket that is the helper's standard
 * input. Each request and each reply is a WfFrame and then `length` bytes. Both ends are built
 * together, so numbers are in the machine's order. The client trusts nothing in a reply. */
#pragma once

#include "learner/concept/descriptor.h"

#define WF_PICTURE_BYTES_MAX (256 * 1024 * 1024)
#define WF_PICTURE_MEGAPIXELS_MAX 120
#define WF_PICTURE_SIDE_MAX 100000 /* a thread of a picture is slow out of all proportion */
#define WF_THUMBNAIL_SIDE 256
#define WF_THUMBNAIL_BYTES_MAX (64 * 1024)
#define WF_REPLY_BYTES_MAX (32 * 1024 * 1024)

/* The decoder ends itself when one request takes longer. Its client may give up sooner. */
#define WF_DECODER_SECONDS_MAX 60

typedef enum {
    WF_REQUEST_DESCRIPTOR, /* a picture file's bytes; the reply is a WfDescription */
    WF_REQUEST_THUMBNAIL,  /* the same, and a JPEG follows the WfDescription */
    WF_REQUEST_SHEET,      /* a WF_SHEET_TYPE, only as the first request; the reply is a PNG */
    WF_REQUEST_TRAINING,   /* a WfConcept with its scorer and references; see trainer.c */
} WfHelperRequest;

/* A refusal is a number and no words, so a decoder that was taken over has no say in any log. */
typedef enum {
    WF_REPLY_DONE,
    WF_REPLY_OTHER_FORMAT,
    WF_REPLY_CORRUPT,
    WF_REPLY_TOO_MANY_PIXELS,
    WF_REPLY_NO_SANDBOX,
    WF_REPLIES
} WfReply;

typedef struct {
    guint32 kind; /* WfHelperRequest or WfReply */
    guint32 length;
} WfFrame;

typedef struct {
    guint32 width, height; /* as stored, before any rotation */
    WfDescriptor descriptor;
} WfDescription;

/* A GVariant: rows, columns, headings (column, text), cells (row, column, label, thumbnail). */
#define WF_SHEET_TYPE "(yya(ys)a(yysay))"
#define WF_SHEET_CELLS_MAX 16 /* across, and down */

/* Both give up at `deadline`, a monotonic time, and neither raises SIGPIPE. A frame longer than
 * `length_max` is an error. Time running out is WF_ERROR_BUSY, and all else WF_ERROR_IO. */
gboolean wf_frame_send(int socket, guint32 kind, GBytes *content, gint64 deadline, GError **error);
GBytes *wf_frame_receive(int socket, guint32 *kind, gsize length_max, gint64 deadline,
                         GError **error);

/* The same for a reply, which must be WF_REPLY_DONE. A refused picture is WF_ERROR_DATA. */
GBytes *wf_reply_receive(int socket, gsize length_max, gint64 deadline, GError **error);
