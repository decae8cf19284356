#include "learner/mail/header.h"

#include <string.h>

WfByteRange wf_range_of_bytes(GBytes *bytes)
{
    gsize length = 0;
    const char *data = g_bytes_get_data(bytes, &length);
    return data ? (WfByteRange){data, data + length} : wf_range_of_string("");
}

WfByteRange wf_range_of_array(const GByteArray *array)
{
    const char *data = (const char *)array->data;
    return data ? (WfByteRange){data, data + array->len} : wf_range_of_string("");
}

WfByteRange wf_range_of_string(const char *string)
{
    return (WfByteRange){string, string + strlen(string)};
}

WfByteRange wf_range_head(WfByteRange range, gsize length)
{
    return (WfByteRange){range.start, range.start + MIN(length, wf_range_length(range))};
}

WfByteRange wf_range_take_line(WfByteRange *rest)
{
    const char *newline = memchr(rest->start, '\n', wf_range_length(*rest));
    WfByteRange line = {rest->start, newline ? newline + 1 : rest->end};
    rest->start = line.end;
    return line;
}

gboolean wf_range_has_prefix(WfByteRange range, const char *prefix)
{
    gsize length = strlen(prefix);
    return wf_range_length(range) >= length && memcmp(range.start, prefix, length) == 0;
}

gboolean wf_name_has_prefix(WfByteRange name, const char *prefix)
{
    gsize length = strlen(prefix);
    return wf_range_length(name) >= length && g_ascii_strncasecmp(name.start, prefix, length) == 0;
}

gboolean wf_name_is(WfByteRange name, const char *wanted)
{
    return wf_range_length(name) == strlen(wanted) && wf_name_has_prefix(name, wanted);
}

gboolean wf_line_is_empty(WfByteRange line)
{
    if (line.start < line.end && *line.start == '\r')
        line.start++;
    return line.start < line.end && *line.start == '\n';
}

static gboolean starts_with_blank(WfByteRange range)
{
    return range.start < range.end && (*range.start == ' ' || *range.start == '\t');
}

/* RFC 5322 allows blanks before the colon, in its obsolete syntax. */
static WfRawHeader split_field(WfByteRange whole)
{
    WfByteRange name = {whole.start, whole.start};
    while (name.end < whole.end && g_ascii_isgraph(*name.end) && *name.end != ':')
        name.end++;
    WfByteRange rest = {name.end, whole.end};
    while (starts_with_blank(rest))
        rest.start++;
    if (rest.start == rest.end || *rest.start != ':')
        return (WfRawHeader){whole, {whole.start, whole.start}, whole};
    return (WfRawHeader){whole, name, {rest.start + 1, whole.end}};
}

WfByteRange wf_header_start(WfByteRange message)
{
    if (wf_range_has_prefix(message, WF_BYTE_ORDER_MARK))
        message.start += strlen(WF_BYTE_ORDER_MARK);
    if (wf_range_has_prefix(message, "From ") && wf_range_length(split_field(message).name) == 0)
        wf_range_take_line(&message);
    return message;
}

gboolean wf_header_next(WfByteRange *rest, WfRawHeader *field)
{
    if (rest->start == rest->end || wf_line_is_empty(*rest))
        return FALSE;
    WfByteRange whole = wf_range_take_line(rest);
    while (starts_with_blank(*rest))
        whole.end = wf_range_take_line(rest).end;
    *field = split_field(whole);
    return TRUE;
}
