#include "learner/mail/parse.h"

#include "learner/mail/faulty-charsets.h"
#include "learner/mail/limits.h"

#include <string.h>

#if defined(__SANITIZE_ADDRESS__) || g_macro__has_feature(address_sanitizer)
#include <sanitizer/lsan_interface.h>
#define WITHOUT_LEAK_CHECK(call) (__lsan_disable(), (call), __lsan_enable())
#else
#define WITHOUT_LEAK_CHECK(call) (call)
#endif

enum {
    /* GMime may read a line that is longer than this in pieces, and test each piece for a
     * boundary. */
    WHOLE_LINE_MAX = 128,
};

void wf_parse_init(void)
{
    /* GMime never frees the four registrations of its own that we replace below. */
    WITHOUT_LEAK_CHECK(g_mime_init());

    /* GLib would otherwise set up these classes at their first use, under a lock that
     * ThreadSanitizer cannot see and so reports as a race. */
    const GType inspected[] = {INTERNET_ADDRESS_TYPE_MAILBOX, INTERNET_ADDRESS_TYPE_GROUP,
                               GMIME_TYPE_TEXT_PART, GMIME_TYPE_MULTIPART,
                               GMIME_TYPE_FILTER_WINDOWS};
    for (gsize i = 0; i < G_N_ELEMENTS(inspected); i++)
        g_type_class_ref(inspected[i]);

    GMimeParserOptions *options = g_mime_parser_options_get_default();
    const char *undeclared_charsets[] = {"utf-8", "windows-1252", "iso-8859-1", NULL};
    g_mime_parser_options_set_fallback_charsets(options, undeclared_charsets);
    g_mime_parser_options_set_allow_addresses_without_domain(options, TRUE);

    /* Left to itself, GMime would read every header of an attached message, and it recurses without
     * limit on nested address groups. So attached messages are registered as plain parts, which we
     * then parse within our own limits. */
    static const char *const messages[] = {"rfc822", "rfc2822", "news", "global"};
    for (gsize i = 0; i < G_N_ELEMENTS(messages); i++)
        g_mime_object_register_type("message", messages[i], GMIME_TYPE_PART);
}

static gboolean may_be_boundary(WfByteRange line)
{
    return wf_range_length(line) >= 2 && line.start[0] == '-' && line.start[1] == '-';
}

static gboolean may_hide_boundary(WfByteRange line)
{
    gsize length = wf_range_length(line);
    return length > WHOLE_LINE_MAX && memmem(line.start, length, "--", 2);
}

static gboolean is_within_limits(const WfParseUsage *usage)
{
    return usage->lines <= WF_LINES_MAX && usage->parts <= WF_PARTS_MAX &&
           usage->headers <= WF_PART_HEADERS_MAX &&
           usage->content_header_bytes <= WF_CONTENT_HEADERS_LENGTH_MAX;
}

static gboolean is_continued(WfByteRange rest)
{
    return rest.start < rest.end && (*rest.start == ' ' || *rest.start == '\t');
}

/* Cuts the entity before the line that passes a limit, or the header that GMime cannot safely
 * decode. Knowing no boundaries, this takes whatever
 * could be a part's headers for them. GMime interprets only those named Content-*. */
static WfByteRange affordable(WfByteRange entity, WfParseUsage *usage)
{
    gboolean in_headers = TRUE;
    const char *content_header = NULL;
    for (WfByteRange rest = entity; rest.start < rest.end;) {
        WfByteRange line = wf_range_take_line(&rest);
        usage->lines++;
        if (may_be_boundary(line)) {
            usage->parts++;
            in_headers = TRUE;
            content_header = NULL;
        } else if (!in_headers) {
            in_headers = may_hide_boundary(line);
        } else if (wf_line_is_empty(line)) {
            in_headers = FALSE;
            content_header = NULL;
        } else if (*line.start != ' ' && *line.start != '\t') {
            usage->headers += memchr(line.start, ':', wf_range_length(line)) != NULL;
            content_header = wf_name_has_prefix(line, "Content-") ? line.start : NULL;
        }
        if (content_header)
            usage->content_header_bytes += wf_range_length(line);
        if (!is_within_limits(usage) ||
            (content_header && line.end - content_header > WF_HEADER_LENGTH_MAX))
            return (WfByteRange){entity.start, content_header ? content_header : line.start};
        if (content_header && !is_continued(rest) &&
            wf_names_faulty_charset((WfByteRange){content_header, line.end}))
            return (WfByteRange){entity.start, content_header};
    }
    return entity;
}

static void return_borrowed(gpointer array)
{
    g_byte_array_free(array, FALSE);
}

/* A stream that reads the bytes where they lie. */
static GMimeStream *borrow(WfByteRange bytes)
{
    GByteArray *array = g_byte_array_new_take((guint8 *)bytes.start, wf_range_length(bytes));
    GMimeStream *stream = g_mime_stream_mem_new_with_byte_array(array);
    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), FALSE);
    g_object_set_data_full(G_OBJECT(stream), "borrowed", array, return_borrowed);
    return stream;
}

GMimeObject *wf_parse(WfByteRange entity, WfParseUsage *usage)
{
    g_autoptr(GMimeStream) stream = borrow(affordable(entity, usage));
    g_autoptr(GMimeParser) parser = g_mime_parser_new_with_stream(stream);
    return g_mime_parser_construct_part(parser, NULL);
}

WfByteRange wf_parse_content(WfByteRange entity, GMimePart *part)
{
    GMimeDataWrapper *content = g_mime_part_get_content(part);
    if (!content)
        return wf_range_head(entity, 0);
    const GMimeStream *stream = g_mime_data_wrapper_get_stream(content);
    WfByteRange range = wf_range_head(entity, MAX(stream->bound_start, stream->bound_end));
    range.start = wf_range_head(range, stream->bound_start).end;
    return range;
}
