#include "learner/source/mbox.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/mail/gmime.h"
#include "learner/message.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    BLOCK = 256 * 1024,
    /* A "From " line and the start of the next must show within this many bytes. */
    LOOKAHEAD = 1024,
    /* Bytes of a message that go into its key, beside its length. */
    KEY_BYTES = 16 * 1024,
    /* Bits of Thunderbird's X-Mozilla-Status. */
    MOZILLA_READ = 0x1,
    MOZILLA_EXPUNGED = 0x8,
};

typedef struct {
    GArray *messages;
    const char *path;
    gint64 file_time;
    gint64 offset; /* of the next byte to scan */
    gboolean within_line, after_empty_line;

    /* The message at hand, if `key` is not NULL. */
    WfSourceMessage message;
    GChecksum *key;
    guint64 key_length;
    gboolean in_headers, in_changeable_header, is_bookkeeping;
} Scan;

static WfByteRange skip_preamble(WfByteRange start)
{
    if (wf_range_has_prefix(start, WF_BYTE_ORDER_MARK))
        start.start += strlen(WF_BYTE_ORDER_MARK);
    while (wf_line_is_empty(start))
        wf_range_take_line(&start);
    return start;
}

gboolean wf_mbox_check(const char *path, GError **error)
{
    struct stat status;
    int fd = wf_file_open(path, &status, error);
    if (fd < 0)
        return FALSE;
    g_autoptr(GByteArray) bytes = wf_file_read(fd, path, LOOKAHEAD, LOOKAHEAD, error);
    close(fd);
    if (!bytes)
        return FALSE;
    WfByteRange start = skip_preamble(wf_range_of_array(bytes));
    const char *problem = wf_file_problem(start);
    if (start.start == start.end || (!problem && wf_range_has_prefix(start, "From ")))
        return TRUE;
    return wf_fail(error, WF_ERROR_DATA, "%s is not an mbox file: %s", path,
                   problem ? problem : "it does not start with a \"From \" line");
}

/* What follows the sender in a "From " line. */
static char *postmark_date(WfByteRange line)
{
    g_autofree char *text = g_strndup(line.start, wf_range_length(line));
    return g_strstrip(g_strdup(strchrnul(g_strchug(text + strlen("From ")), ' ')));
}

/* 0 if the text is no date with a time of day. */
static gint64 parse_time(const char *text)
{
    g_autoptr(GDateTime) date = strchr(text, ':') ? g_mime_utils_header_decode_date(text) : NULL;
    return date ? MAX(g_date_time_to_unix(date), 1) : 0;
}

/* Not every writer quotes a "From " in the text, so a message starts only where headers follow. */
static gboolean starts_message(WfByteRange ahead, gboolean is_first, gboolean after_empty_line,
                               gint64 *time)
{
    if (!wf_range_has_prefix(ahead, "From "))
        return FALSE;
    ahead = wf_range_head(ahead, LOOKAHEAD);
    g_autofree char *date = postmark_date(wf_range_take_line(&ahead));
    *time = parse_time(date);
    if (is_first)
        return TRUE;
    WfRawHeader field;
    gboolean has_headers = wf_range_has_prefix(ahead, ">From ") ||
                           (wf_header_next(&ahead, &field) && wf_range_length(field.name) > 0);
    return has_headers && (*time || (!*date && after_empty_line));
}

gboolean wf_mbox_holds_several(GBytes *bytes)
{
    WfByteRange rest = skip_preamble(wf_range_of_bytes(bytes));
    if (!wf_range_has_prefix(rest, "From "))
        return FALSE;
    gint64 time;
    while (wf_range_length(rest) > 0)
        if (wf_line_is_empty(wf_range_take_line(&rest)) && starts_message(rest, FALSE, TRUE, &time))
            return TRUE;
    return FALSE;
}

static void end_message(Scan *scan)
{
    g_autoptr(GChecksum) key = g_steal_pointer(&scan->key);
    if (!key || scan->is_bookkeeping)
        return;
    guint64 key_length = GUINT64_TO_LE(scan->key_length);
    g_checksum_update(key, (const guchar *)&key_length, sizeof key_length);
    gsize size = sizeof scan->message.key;
    g_checksum_get_digest(key, scan->message.key, &size);
    scan->message.length = scan->offset - scan->message.offset;
    scan->message.path = g_strdup(scan->path);
    g_array_append_val(scan->messages, scan->message);
}

static void start_message(Scan *scan, gint64 time)
{
    end_message(scan);
    scan->message =
        (WfSourceMessage){.offset = scan->offset, .modified = time ? time : scan->file_time};
    scan->key = g_checksum_new(G_CHECKSUM_MD5);
    scan->key_length = 0;
    scan->in_headers = TRUE;
    scan->in_changeable_header = scan->is_bookkeeping = FALSE;
}

/* Mail programs rewrite these in place, so they stay out of the key. */
static gboolean is_changeable(WfByteRange name)
{
    static const char *const names[] = {"Status", "X-Status",   "X-Keywords",     "X-UID",
                                        "Lines",  "X-IMAPbase", "Content-Length", "X-Gmail-Labels"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        if (wf_name_is(name, names[i]))
            return TRUE;
    return wf_name_has_prefix(name, "X-Mozilla-");
}

static void scan_header(Scan *scan, WfByteRange line)
{
    WfRawHeader field;
    if (*line.start == ' ' || *line.start == '\t' || !wf_header_next(&line, &field))
        return;
    /* IMAP servers keep their counters in a first message that is no mail. */
    if (wf_name_is(field.name, "X-IMAP") && scan->messages->len == 0)
        scan->is_bookkeeping = TRUE;
    scan->in_changeable_header = is_changeable(field.name);
    if (!scan->in_changeable_header)
        return;

    g_autofree char *value = g_strndup(field.value.start, wf_range_length(field.value));
    if (wf_name_is(field.name, "Status")) {
        scan->message.seen |= strchr(value, 'R') != NULL;
    } else if (wf_name_is(field.name, "X-Status")) {
        scan->message.deleted |= strpbrk(value, "DT") != NULL;
    } else if (wf_name_is(field.name, "X-Mozilla-Status")) {
        guint64 bits = g_ascii_strtoull(value, NULL, 16);
        scan->message.seen |= (bits & MOZILLA_READ) != 0;
        scan->message.deleted |= (bits & MOZILLA_EXPUNGED) != 0;
    }
}

/* Takes a line off `rest`, or as much of a long one as is there. */
static void scan_line(Scan *scan, WfByteRange *rest)
{
    gint64 time = 0;
    if (!scan->within_line && starts_message(*rest, !scan->key, scan->after_empty_line, &time))
        start_message(scan, time);
    WfByteRange line = wf_range_take_line(rest);
    scan->after_empty_line = !scan->within_line && wf_line_is_empty(line);
    if (scan->after_empty_line) {
        scan->in_headers = scan->in_changeable_header = FALSE;
    } else if (scan->key) {
        if (scan->in_headers && !scan->within_line)
            scan_header(scan, line);
        if (!scan->in_changeable_header) {
            gsize room = KEY_BYTES - MIN(scan->key_length, KEY_BYTES);
            g_checksum_update(scan->key, (const guchar *)line.start,
                              (gssize)MIN(wf_range_length(line), room));
            scan->key_length += wf_range_length(line);
        }
    }
    scan->within_line = line.end[-1] != '\n';
    scan->offset += (gint64)wf_range_length(line);
}

static GByteArray *read_at(int fd, const char *path, gint64 offset, gsize length, GError **error)
{
    if (lseek(fd, offset, SEEK_SET) >= 0)
        return wf_file_read(fd, path, length, length, error);
    wf_fail_errno(error, errno, "cannot read %s", path);
    return NULL;
}

static gboolean scan_file(Scan *scan, int fd, GError **error)
{
    for (gboolean is_last = FALSE; !is_last;) {
        g_autoptr(GByteArray) block = read_at(fd, scan->path, scan->offset, BLOCK, error);
        if (!block)
            return FALSE;
        is_last = block->len < BLOCK;
        WfByteRange rest = wf_range_of_array(block);
        if (scan->offset == 0) {
            rest = skip_preamble(rest);
            scan->offset = block->len - (gint64)wf_range_length(rest);
        }
        while (wf_range_length(rest) > (is_last ? 0 : LOOKAHEAD))
            scan_line(scan, &rest);
    }
    return TRUE;
}

gboolean wf_mbox_list(const char *path, GArray *messages, GError **error)
{
    struct stat status;
    int fd = wf_mbox_check(path, error) ? wf_file_open(path, &status, error) : -1;
    if (fd < 0)
        return FALSE;
    Scan scan = {.messages = messages, .path = path, .file_time = status.st_mtime};
    gboolean scanned = scan_file(&scan, fd, error);
    end_message(&scan);
    close(fd);
    return scanned;
}

static gboolean is_quoted_from(WfByteRange line)
{
    const char *start = line.start;
    while (line.start < line.end && *line.start == '>')
        line.start++;
    return line.start > start && wf_range_has_prefix(line, "From ");
}

static void unwrap(GByteArray *bytes)
{
    WfByteRange rest = wf_range_of_array(bytes);
    wf_range_take_line(&rest);
    gsize length = 0;
    while (rest.start < rest.end) {
        WfByteRange line = wf_range_take_line(&rest);
        if (rest.start == rest.end && wf_line_is_empty(line))
            break;
        line.start += is_quoted_from(line);
        memmove(bytes->data + length, line.start, wf_range_length(line));
        length += wf_range_length(line);
    }
    g_byte_array_set_size(bytes, length);
}

GByteArray *wf_mbox_read(int fd, const WfSourceMessage *message, GError **error)
{
    gsize length = MIN(message->length, WF_MESSAGE_MAX);
    g_autoptr(GByteArray) bytes = read_at(fd, message->path, message->offset, length, error);
    if (!bytes)
        return NULL;
    if (bytes->len < length || !wf_range_has_prefix(wf_range_of_array(bytes), "From ")) {
        wf_fail(error, WF_ERROR_BUSY, "%s changed while it was being read", message->path);
        return NULL;
    }
    unwrap(bytes);
    return g_steal_pointer(&bytes);
}
