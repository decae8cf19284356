/* What passes between a helper program and its client, over a socket that is the helper's standard
 * input. Each request and each reply is a WfFrame and then `length` bytes. Both ends are built
 * together, so numbers are in the machine's order. The client trusts nothing in a reply. */
#pragma once

#include <glib.h>

typedef enum {
    WF_REQUEST_DESCRIPTOR, /* a picture file's bytes; the reply is a WfDescription */
    WF_REQUEST_THUMBNAIL,  /* the same, and a JPEG follows the WfDescription */
    WF_REQUEST_SHEET,      /* a WF_SHEET_TYPE, only as the first request; the reply is a PNG */
    WF_REQUEST_TRAINING,   /* a WfConcept with its scorer and references; see trainer.c */
    WF_REQUEST_CALENDAR, /* this and the rest are a document's bytes; see mail/formats/formats.h */
    WF_REQUEST_SIGNED,
    WF_REQUEST_TNEF,
    WF_REQUEST_PDF,
} WfHelperRequest;

/* A refusal is a number and no words, so a decoder that was taken over has no say in any log. */
typedef enum {
    WF_REPLY_DONE,
    WF_REPLY_OTHER_FORMAT,
    WF_REPLY_CORRUPT,
    WF_REPLY_TOO_MANY_PIXELS,
    WF_REPLY_NO_SANDBOX,
    WF_REPLY_ENCRYPTED,
    WF_REPLIES
} WfReply;

typedef struct {
    guint32 kind; /* WfHelperRequest or WfReply */
    guint32 length;
} WfFrame;

/* Both give up at `deadline`, a monotonic time, and neither raises SIGPIPE. A frame longer than
 * `length_max` is an error. Time running out is WF_ERROR_BUSY, and all else WF_ERROR_IO. */
gboolean wf_frame_send(int socket, guint32 kind, GBytes *content, gint64 deadline, GError **error);
GBytes *wf_frame_receive(int socket, guint32 *kind, gsize length_max, gint64 deadline,
                         GError **error);
