#include "learner/mail/header.h"
#include "learner/stamp.h"

#include <string.h>

/* This many bytes are held back at the start, so that we can see which line end the first header
 * uses. */
enum {
    OPENING = 4096
};

typedef enum {
    AT_OPENING,
    AT_LINE_START,
    IN_LINE,
    IN_BODY
} State;

struct WfStamper {
    GArray *headers;  /* NULL once they are written */
    GString *waiting; /* too little to decide on */
    State state;
    gboolean dropping; /* the header at hand is one of ours */
};

WfStamper *wf_stamper_new(const WfStamp *stamp)
{
    WfStamper *stamper = g_new0(WfStamper, 1);
    stamper->headers = wf_stamp_headers(stamp ? stamp : &(WfStamp){.status = WF_STATUS_NONE});
    stamper->waiting = g_string_new(NULL);
    return stamper;
}

void wf_stamper_free(WfStamper *stamper)
{
    if (!stamper)
        return;
    g_clear_pointer(&stamper->headers, g_array_unref);
    g_string_free(stamper->waiting, TRUE);
    g_free(stamper);
}

static void append(GString *out, WfByteRange range)
{
    g_string_append_len(out, range.start, (gssize)wf_range_length(range));
}

static void write_stamp(WfStamper *stamper, WfByteRange rest, GString *out)
{
    g_autoptr(GArray) headers = g_steal_pointer(&stamper->headers);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < headers->len; i++) {
        const WfHeader *header = &g_array_index(headers, WfHeader, i);
        g_string_append_printf(lines, "%s: %s\n", header->name, header->value);
    }
    rest = wf_range_head(rest, OPENING);
    WfByteRange first = wf_range_take_line(&rest);
    if (wf_range_length(first) >= 2 && memcmp(first.end - 2, "\r\n", 2) == 0)
        g_string_replace(lines, "\n", "\r\n", 0);
    g_string_append(out, lines->str);
}

static void pass_opening(WfStamper *stamper, WfByteRange *rest, GString *out)
{
    WfByteRange opening = {rest->start, wf_header_start(wf_range_head(*rest, OPENING)).start};
    append(out, opening);
    rest->start = opening.end;
    gboolean is_cut = wf_range_length(opening) >= strlen("From ") && opening.end[-1] != '\n';
    stamper->state = is_cut ? IN_LINE : AT_LINE_START;
}

static void start_line(WfStamper *stamper, WfByteRange rest, GString *out)
{
    /* Our headers are written just before the first line that is not a continuation line. Otherwise
     * a stray continuation line would become part of our last header. */
    if (*rest.start != ' ' && *rest.start != '\t') {
        if (stamper->headers)
            write_stamp(stamper, rest, out);
        stamper->dropping = wf_name_has_prefix(rest, WF_HEADER_PREFIX);
    }
    stamper->state = wf_line_is_empty(rest) ? IN_BODY : IN_LINE;
}

static void pass_line(WfStamper *stamper, WfByteRange *rest, GString *out)
{
    WfByteRange line = wf_range_take_line(rest);
    if (!stamper->dropping)
        append(out, line);
    if (line.end[-1] == '\n')
        stamper->state = AT_LINE_START;
}

/* Passes on the waiting bytes but for the last `reserve`, so that each step can look ahead. */
static void pass(WfStamper *stamper, gsize reserve, GString *out)
{
    GString *waiting = stamper->waiting;
    WfByteRange rest = {waiting->str, waiting->str + waiting->len};
    while (wf_range_length(rest) > reserve && stamper->state != IN_BODY) {
        if (stamper->state == AT_OPENING)
            pass_opening(stamper, &rest, out);
        else if (stamper->state == AT_LINE_START)
            start_line(stamper, rest, out);
        else
            pass_line(stamper, &rest, out);
    }
    if (stamper->state == IN_BODY) {
        append(out, rest);
        rest.start = rest.end;
    }
    g_string_erase(waiting, 0, rest.start - waiting->str);
}

void wf_stamper_feed(WfStamper *stamper, const void *piece, gsize length, GString *out)
{
    for (WfByteRange rest = {piece, piece ? (const char *)piece + length : NULL};
         rest.start != rest.end;) {
        WfByteRange next = stamper->state == IN_BODY ? rest : wf_range_head(rest, OPENING);
        rest.start = next.end;
        if (stamper->state == IN_BODY) {
            append(out, next);
        } else {
            append(stamper->waiting, next);
            pass(stamper, OPENING, out);
        }
    }
}

void wf_stamper_finish(WfStamper *stamper, GString *out)
{
    pass(stamper, 0, out);
}
