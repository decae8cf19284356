/* Finds a message's headers in its bytes, without copying or interpreting them. */
#pragma once

#include <glib.h>

#define WF_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Bytes that belong to someone else, from `start` up to `end`. */
typedef struct {
    const char *start, *end;
} WfSpan;

typedef struct {
    WfSpan whole; /* with its continuation lines and its last line end */
    WfSpan name;  /* empty if the line is no header */
    WfSpan value; /* all that follows the colon */
} WfField;

static inline gsize wf_span_length(WfSpan span)
{
    return span.end - span.start;
}

WfSpan wf_span_of_bytes(GBytes *bytes);
WfSpan wf_span_of_array(const GByteArray *array);
WfSpan wf_span_of_string(const char *string);

/* At most the first `length` bytes. */
WfSpan wf_span_head(WfSpan span, gsize length);

/* Takes the first line off `rest`, with its line end. */
WfSpan wf_span_take_line(WfSpan *rest);

gboolean wf_span_has_prefix(WfSpan span, const char *prefix);

/* These two ignore letter case. */
gboolean wf_name_is(WfSpan name, const char *wanted);
gboolean wf_name_has_prefix(WfSpan name, const char *prefix);

/* Whether the span starts with a line end. */
gboolean wf_line_is_empty(WfSpan line);

/* The message less a byte order mark and an mbox "From " line. */
WfSpan wf_header_start(WfSpan message);

/* Takes the next header off `rest`. FALSE at the empty line that ends the headers, which stays. */
gboolean wf_header_next(WfSpan *rest, WfField *field);
