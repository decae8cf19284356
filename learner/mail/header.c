#include "learner/mail/header.h"

#include <string.h>

WfSpan wf_span_of_bytes(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    return data ? (WfSpan){data, data + length} : wf_span_of_string("");
}

WfSpan wf_span_of_array(const GByteArray *array)
{
    const char *data = (const char *)array->data;
    return data ? (WfSpan){data, data + array->len} : wf_span_of_string("");
}

WfSpan wf_span_of_string(const char *string)
{
    return (WfSpan){string, string + strlen(string)};
}

WfSpan wf_span_head(WfSpan span, gsize length)
{
    return (WfSpan){span.start, span.start + MIN(length, wf_span_length(span))};
}

WfSpan wf_span_take_line(WfSpan *rest)
{
    const char *newline = memchr(rest->start, '\n', wf_span_length(*rest));
    WfSpan line = {rest->start, newline ? newline + 1 : rest->end};
    rest->start = line.end;
    return line;
}

gboolean wf_span_has_prefix(WfSpan span, const char *prefix)
{
    gsize length = strlen(prefix);
    return wf_span_length(span) >= length && memcmp(span.start, prefix, length) == 0;
}

gboolean wf_name_has_prefix(WfSpan name, const char *prefix)
{
    gsize length = strlen(prefix);
    return wf_span_length(name) >= length && g_ascii_strncasecmp(name.start, prefix, length) == 0;
}

gboolean wf_name_is(WfSpan name, const char *wanted)
{
    return wf_span_length(name) == strlen(wanted) && wf_name_has_prefix(name, wanted);
}

gboolean wf_line_is_empty(WfSpan line)
{
    if (line.start < line.end && *line.start == '\r')
        line.start++;
    return line.start < line.end && *line.start == '\n';
}

static gboolean starts_with_blank(WfSpan span)
{
    return span.start < span.end && (*span.start == ' ' || *span.start == '\t');
}

/* RFC 5322 allows blanks before the colon, in its obsolete syntax. */
static WfField split_field(WfSpan whole)
{
    WfSpan name = {whole.start, whole.start};
    while (name.end < whole.end && g_ascii_isgraph(*name.end) && *name.end != ':')
        name.end++;
    WfSpan rest = {name.end, whole.end};
    while (starts_with_blank(rest))
        rest.start++;
    if (rest.start == rest.end || *rest.start != ':')
        return (WfField){whole, {whole.start, whole.start}, whole};
    return (WfField){whole, name, {rest.start + 1, whole.end}};
}

WfSpan wf_header_start(WfSpan message)
{
    if (wf_span_has_prefix(message, WF_BYTE_ORDER_MARK))
        message.start += strlen(WF_BYTE_ORDER_MARK);
    if (wf_span_has_prefix(message, "From ") && wf_span_length(split_field(message).name) == 0)
        wf_span_take_line(&message);
    return message;
}

gboolean wf_header_next(WfSpan *rest, WfField *field)
{
    if (rest->start == rest->end || wf_line_is_empty(*rest))
        return FALSE;
    WfSpan whole = wf_span_take_line(rest);
    while (starts_with_blank(*rest))
        whole.end = wf_span_take_line(rest).end;
    *field = split_field(whole);
    return TRUE;
}
