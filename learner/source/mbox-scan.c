#include "learner/source/mbox-scan.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/mail/gmime.h"
#include "learner/source/kind.h"
#include "learner/source/mbox.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* git gives every patch a "From " line with this date. */
#define PATCH_DATE "Mon Sep 17 00:00:00 2001"

enum {
    BLOCK = 256 * 1024,
    /* A "From " line and the headers that prove it a postmark must show within this many bytes. */
    LOOKAHEAD = 4096,
    /* This many bytes of a message go into its key, together with its length. */
    KEY_BYTES = 16 * 1024,
    LABELS_MAX = 16 * 1024,
    DECIMAL = 10,
};

typedef enum {
    HEADER_PLAIN,
    HEADER_CHANGEABLE, /* mail programs rewrite it in place, so it stays out of the key */
    HEADER_LABELS,     /* changeable too */
    HEADER_CONTENT_TYPE,
} HeaderKind;

typedef struct {
    /* The mbox is either an open file or bytes in memory. */
    int fd;
    GBytes *bytes;
    const char *path;
    gint64 size, file_time;

    GArray *messages;
    gint64 offset; /* of the next byte to scan */
    gboolean within_line, after_empty_line;
    gboolean of_patches; /* the file is the output of git format-patch */

    /* The message at hand, if `key` is not NULL. */
    WfSourceMessage message;
    gint64 start;
    GChecksum *key;
    guint64 key_length;
    gboolean in_headers, is_bookkeeping;
    HeaderKind header;
    GString *labels, *content_type;
    gint64 content_length; /* -1 without that header */
    gint64 whole_until;    /* no other message starts before this offset */
    gboolean end_is_known; /* the next one starts right there */
    char *boundary;        /* of its MIME parts, until the last one has ended */
} Scan;

WfByteRange wf_mbox_skip_preamble(WfByteRange start)
{
    if (wf_range_has_prefix(start, WF_BYTE_ORDER_MARK))
        start.start += strlen(WF_BYTE_ORDER_MARK);
    while (wf_line_is_empty(start))
        wf_range_take_line(&start);
    return start;
}

static GBytes *read_at(const Scan *scan, gint64 offset, gsize length, GError **error)
{
    if (scan->bytes)
        return g_bytes_new_from_bytes(scan->bytes, offset,
                                      MIN((gint64)length, scan->size - offset));
    if (lseek(scan->fd, offset, SEEK_SET) < 0) {
        wf_fail_errno(error, errno, "cannot read %s", scan->path);
        return NULL;
    }
    GByteArray *bytes = wf_file_read(scan->fd, scan->path, length, length, error);
    return bytes ? g_byte_array_free_to_bytes(bytes) : NULL;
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

/* Prose such as "From here on" may be followed by "Note: ...", but hardly by two of these. */
static gboolean has_mail_headers(WfByteRange ahead)
{
    static const char *const names[] = {"From",     "Date",        "Message-ID",  "Subject",
                                        "Received", "Return-Path", "Delivered-To"};
    guint count = 0;
    for (WfRawHeader field; wf_header_next(&ahead, &field) && wf_range_length(field.name) > 0;)
        for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
            count += wf_name_is(field.name, names[i]);
    return count >= 2;
}

/* `ahead` is what follows the "From " line. */
static gboolean is_postmark(const Scan *scan, const char *date, WfByteRange ahead)
{
    if (g_str_equal(date, PATCH_DATE) && !scan->of_patches)
        return FALSE;
    /* Bytes in memory were given as one message, so only a clear postmark says otherwise. */
    if (scan->bytes && !scan->after_empty_line)
        return FALSE;
    WfByteRange rest = ahead;
    WfRawHeader field;
    if (!wf_range_has_prefix(rest, ">From ") &&
        !(wf_header_next(&rest, &field) && wf_range_length(field.name) > 0))
        return FALSE;
    if (parse_time(date))
        return TRUE;
    return scan->after_empty_line && (!*date || (!scan->bytes && has_mail_headers(ahead)));
}

/* Whether a delimiter of the open MIME part comes before another message declares that boundary. */
static gboolean part_goes_on(Scan *scan)
{
    g_autoptr(GBytes) bytes = scan->boundary ? read_at(scan, scan->offset, BLOCK, NULL) : NULL;
    if (!bytes)
        return FALSE;
    g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *delimiter = g_strconcat("\n--", scan->boundary, NULL);
    g_autofree char *plain = g_strconcat("=", scan->boundary, NULL);
    g_autofree char *quoted = g_strconcat("=\"", scan->boundary, NULL);
    char *found = text ? strstr(text, delimiter) : NULL;
    if (!found)
        return FALSE;
    *found = '\0';
    if (strstr(text, plain) || strstr(text, quoted))
        return FALSE;
    scan->whole_until = scan->offset + (found - text);
    return TRUE;
}

static void end_message(Scan *scan)
{
    g_autoptr(GChecksum) key = g_steal_pointer(&scan->key);
    g_clear_pointer(&scan->boundary, g_free);
    if (!key || scan->is_bookkeeping)
        return;
    guint64 key_length = GUINT64_TO_LE(scan->key_length);
    g_checksum_update(key, (const guchar *)&key_length, sizeof key_length);
    gsize size = sizeof scan->message.key;
    g_checksum_get_digest(key, scan->message.key, &size);

    WfMboxAddress *address = g_malloc(sizeof *address + scan->labels->len + 1);
    address->offset = scan->start;
    address->length = scan->offset - scan->start;
    memcpy(address->labels, scan->labels->str, scan->labels->len + 1);
    scan->message.address = address;
    scan->message.path = g_strdup(scan->path);
    g_array_append_val(scan->messages, scan->message);
}

static void start_message(Scan *scan, gint64 time)
{
    end_message(scan);
    scan->message = (WfSourceMessage){.modified = time ? time : scan->file_time};
    scan->start = scan->offset;
    scan->key = g_checksum_new(G_CHECKSUM_MD5);
    scan->key_length = 0;
    scan->in_headers = TRUE;
    scan->is_bookkeeping = scan->end_is_known = FALSE;
    scan->header = HEADER_PLAIN;
    scan->content_length = -1;
    g_string_truncate(scan->labels, 0);
    g_string_truncate(scan->content_type, 0);
}

static void consider_from_line(Scan *scan, WfByteRange ahead)
{
    ahead = wf_range_head(ahead, LOOKAHEAD);
    g_autofree char *date = postmark_date(wf_range_take_line(&ahead));
    if (!scan->key)
        scan->of_patches = g_str_equal(date, PATCH_DATE);
    if (!scan->key || scan->end_is_known || (is_postmark(scan, date, ahead) && !part_goes_on(scan)))
        start_message(scan, parse_time(date));
}

/* A size is believed only if the file ends there, or a "From " line starts there. */
static void try_content_length(Scan *scan, gint64 body)
{
    if (scan->content_length < 0 || scan->content_length > scan->size - body)
        return;
    gint64 end = body + scan->content_length;
    g_autoptr(GBytes) bytes = read_at(scan, end - 1, LOOKAHEAD, NULL);
    if (!bytes || g_bytes_get_size(bytes) == 0)
        return;
    WfByteRange rest = wf_range_of_bytes(bytes);
    rest.start++;
    while (wf_line_is_empty(rest))
        end += (gint64)wf_range_length(wf_range_take_line(&rest));
    if (end < scan->size) {
        if (rest.start[-1] != '\n' || !wf_range_has_prefix(rest, "From "))
            return;
        /* A wrong size of 0 may end before a text that starts with "From ". */
        WfRawHeader field;
        wf_range_take_line(&rest);
        if (!wf_header_next(&rest, &field) || wf_range_length(field.name) == 0)
            return;
    }
    scan->whole_until = end;
    scan->end_is_known = TRUE;
}

static void end_headers(Scan *scan, gint64 body)
{
    scan->in_headers = FALSE;
    scan->header = HEADER_PLAIN;
    try_content_length(scan, body);
    if (scan->end_is_known || !strcasestr(scan->content_type->str, "boundary"))
        return;
    GMimeContentType *type = g_mime_content_type_parse(NULL, scan->content_type->str);
    const char *boundary = g_mime_content_type_get_parameter(type, "boundary");
    scan->boundary = boundary && *boundary ? g_strdup(boundary) : NULL;
    g_object_unref(type);
}

static HeaderKind kind_of(WfByteRange name)
{
    static const char *const changeable[] = {"Status", "X-Status",   "X-Keywords",    "X-UID",
                                             "Lines",  "X-IMAPbase", "Content-Length"};
    for (gsize i = 0; i < G_N_ELEMENTS(changeable); i++)
        if (wf_name_is(name, changeable[i]))
            return HEADER_CHANGEABLE;
    if (wf_name_is(name, "X-Gmail-Labels"))
        return HEADER_LABELS;
    if (wf_name_is(name, "Content-Type"))
        return HEADER_CONTENT_TYPE;
    return wf_name_has_prefix(name, "X-Mozilla-") ? HEADER_CHANGEABLE : HEADER_PLAIN;
}

static void start_header(Scan *scan, const WfRawHeader *field)
{
    /* IMAP servers keep their counters in a first message that is no mail. */
    if (wf_name_is(field->name, "X-IMAP") && scan->messages->len == 0)
        scan->is_bookkeeping = TRUE;
    scan->header = kind_of(field->name);
    /* Google's header comes first. Any other is the sender's. */
    if (scan->header == HEADER_LABELS && scan->labels->len > 0)
        scan->header = HEADER_CHANGEABLE;
    if (scan->header == HEADER_CHANGEABLE)
        wf_mbox_take_flags(&scan->message, field);
    if (wf_name_is(field->name, "Content-Length")) {
        g_autofree char *value = g_strndup(field->value.start, wf_range_length(field->value));
        g_ascii_string_to_signed(g_strstrip(value), DECIMAL, 0, G_MAXINT64, &scan->content_length,
                                 NULL);
    }
}

static void scan_header(Scan *scan, WfByteRange line)
{
    WfRawHeader field = {.value = line};
    if (*line.start != ' ' && *line.start != '\t' && wf_header_next(&line, &field))
        start_header(scan, &field);
    GString *kept = scan->header == HEADER_LABELS ? scan->labels : scan->content_type;
    if ((scan->header == HEADER_LABELS || scan->header == HEADER_CONTENT_TYPE) &&
        kept->len < LABELS_MAX)
        g_string_append_len(kept, field.value.start, (gssize)wf_range_length(field.value));
}

static gboolean ends_parts(WfByteRange line, const char *boundary)
{
    const char *const pieces[] = {"--", boundary, "--"};
    for (gsize i = 0; i < G_N_ELEMENTS(pieces); line.start += strlen(pieces[i++]))
        if (!wf_range_has_prefix(line, pieces[i]))
            return FALSE;
    return TRUE;
}

static void scan_content(Scan *scan, WfByteRange line)
{
    if (scan->in_headers && !scan->within_line)
        scan_header(scan, line);
    else if (scan->boundary && ends_parts(line, scan->boundary))
        g_clear_pointer(&scan->boundary, g_free);
    if (scan->header == HEADER_CHANGEABLE || scan->header == HEADER_LABELS)
        return;
    gsize room = KEY_BYTES - MIN(scan->key_length, KEY_BYTES);
    g_checksum_update(scan->key, (const guchar *)line.start,
                      (gssize)MIN(wf_range_length(line), room));
    scan->key_length += wf_range_length(line);
}

/* Takes a line off `rest`, or as much of a long one as is there. */
static void scan_line(Scan *scan, WfByteRange *rest)
{
    /* Files that were joined may each have brought a byte order mark. */
    if (!scan->within_line && wf_range_has_prefix(*rest, WF_BYTE_ORDER_MARK "From ")) {
        rest->start += strlen(WF_BYTE_ORDER_MARK);
        scan->offset += (gint64)strlen(WF_BYTE_ORDER_MARK);
    }
    if (!scan->within_line && scan->offset >= scan->whole_until &&
        wf_range_has_prefix(*rest, "From "))
        consider_from_line(scan, *rest);
    WfByteRange line = wf_range_take_line(rest);
    gint64 next = scan->offset + (gint64)wf_range_length(line);
    scan->after_empty_line = !scan->within_line && wf_line_is_empty(line);
    if (scan->after_empty_line && scan->in_headers)
        end_headers(scan, next);
    else if (!scan->after_empty_line && scan->key)
        scan_content(scan, line);
    scan->within_line = line.end[-1] != '\n';
    scan->offset = next;
}

/* Of bytes in memory, we only ask whether a second message starts. */
static gboolean has_enough(const Scan *scan)
{
    return scan->bytes && scan->messages->len > 0;
}

static gboolean scan_blocks(Scan *scan, GError **error)
{
    for (gboolean is_last = FALSE; !is_last && !has_enough(scan);) {
        g_autoptr(GBytes) block = read_at(scan, scan->offset, BLOCK, error);
        if (!block)
            return FALSE;
        is_last = g_bytes_get_size(block) < BLOCK;
        WfByteRange rest = wf_range_of_bytes(block);
        if (scan->offset == 0) {
            rest = wf_mbox_skip_preamble(rest);
            scan->offset = (gint64)(g_bytes_get_size(block) - wf_range_length(rest));
        }
        while (wf_range_length(rest) > (is_last ? 0 : LOOKAHEAD) && !has_enough(scan))
            scan_line(scan, &rest);
    }
    return TRUE;
}

static gboolean scan_all(Scan *scan, GError **error)
{
    g_autoptr(GString) labels = g_string_new(NULL);
    g_autoptr(GString) content_type = g_string_new(NULL);
    scan->labels = labels;
    scan->content_type = content_type;
    gboolean scanned = scan_blocks(scan, error);
    end_message(scan);
    return scanned;
}

gboolean wf_mbox_list(const char *path, GArray *messages, GError **error)
{
    struct stat status;
    int fd = wf_mbox_check(path, error) ? wf_file_open(path, &status, error) : -1;
    if (fd < 0)
        return FALSE;
    Scan scan = {.fd = fd,
                 .path = path,
                 .size = status.st_size,
                 .file_time = status.st_mtime,
                 .messages = messages};
    gboolean scanned = scan_all(&scan, error);
    close(fd);
    return scanned;
}

gboolean wf_mbox_holds_several(GBytes *bytes)
{
    if (!wf_range_has_prefix(wf_mbox_skip_preamble(wf_range_of_bytes(bytes)), "From "))
        return FALSE;
    g_autoptr(GArray) messages = wf_source_messages_new();
    Scan scan = {.bytes = bytes, .size = (gint64)g_bytes_get_size(bytes), .messages = messages};
    return scan_all(&scan, NULL) && messages->len > 1;
}
