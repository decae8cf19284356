/* Finds a message's headers in its bytes, without copying or interpreting them. */
#pragma once

#include "learner/base/fold.h"

/* A range of bytes from `start` up to but not including `end`. It does not own them. */
typedef struct {
    const char *start, *end;
} WfByteRange;

typedef struct {
    WfByteRange whole; /* with its continuation lines and its last line end */
    WfByteRange name;  /* empty if the line is no header */
    WfByteRange value; /* all that follows the colon */
} WfRawHeader;

static inline gsize wf_range_length(WfByteRange range)
{
    return range.end - range.start;
}

WfByteRange wf_range_of_bytes(GBytes *bytes);
WfByteRange wf_range_of_array(const GByteArray *array);
WfByteRange wf_range_of_string(const char *string);

/* At most the first `length` bytes. */
WfByteRange wf_range_head(WfByteRange range, gsize length);

/* Takes the first line off `rest`, with its line end. */
WfByteRange wf_range_take_line(WfByteRange *rest);

gboolean wf_range_has_prefix(WfByteRange range, const char *prefix);

/* These two ignore letter case. */
gboolean wf_name_is(WfByteRange name, const char *wanted);
gboolean wf_name_has_prefix(WfByteRange name, const char *prefix);

/* Whether the span starts with a line end. */
gboolean wf_line_is_empty(WfByteRange line);

/* The message without any byte order mark or mbox "From " line at its start. */
WfByteRange wf_header_start(WfByteRange message);

/* Takes the next header off `rest`. FALSE at the empty line that ends the headers, which stays. */
gboolean wf_header_next(WfByteRange *rest, WfRawHeader *field);
