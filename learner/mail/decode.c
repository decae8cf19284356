#include "learner/mail/decode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum {
    CHUNK = 16 * 1024
};

GBytes *wf_decode_transfer(WfByteRange content, GMimeContentEncoding encoding, gsize limit)
{
    if (encoding != GMIME_CONTENT_ENCODING_BASE64 && encoding != GMIME_CONTENT_ENCODING_UUENCODE &&
        encoding != GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE)
        return g_bytes_new_static(content.start, MIN(wf_range_length(content), limit));

    if (encoding == GMIME_CONTENT_ENCODING_UUENCODE)
        while (content.start < content.end &&
               !wf_range_has_prefix(wf_range_take_line(&content), "begin "))
            continue;

    GMimeEncoding decoder;
    g_mime_encoding_init_decode(&decoder, encoding);
    GByteArray *decoded = g_byte_array_new();
    while (content.start < content.end && decoded->len < limit) {
        gsize chunk = MIN(wf_range_length(content), CHUNK), length = decoded->len;
        g_byte_array_set_size(decoded, length + g_mime_encoding_outlen(&decoder, chunk));
        length +=
            g_mime_encoding_step(&decoder, content.start, chunk, (char *)decoded->data + length);
        g_byte_array_set_size(decoded, MIN(length, limit));
        content.start += chunk;
    }
    return g_byte_array_free_to_bytes(decoded);
}

static gboolean is_ascii(WfByteRange text)
{
    guint64 all = 0;
    for (guint64 word; wf_range_length(text) >= sizeof word; text.start += sizeof word) {
        memcpy(&word, text.start, sizeof word);
        all |= word;
    }
    while (text.start < text.end)
        all |= (guchar)*text.start++;
    return (all & G_GUINT64_CONSTANT(0x8080808080808080)) == 0;
}

static WfByteRange run_filter(GMimeFilter *filter, WfByteRange text)
{
    char *out = NULL;
    size_t length = 0, prespace = 0;
    g_mime_filter_complete(filter, (char *)text.start, wf_range_length(text), 0, &out, &length,
                           &prespace);
    return (WfByteRange){out, out + length};
}

GBytes *wf_decode_exactly(WfByteRange text, const char *charset)
{
    iconv_t converter = g_mime_iconv_open("UTF-8", charset);
    if (converter == (iconv_t)-1) /* NOLINT(performance-no-int-to-ptr) */
        return NULL;
    /* GMime's filter for this reads past the end of the text (faulty-charsets.h). Like it, this
     * drops invalid bytes, and a character that is cut short at the end. */
    GByteArray *utf8 = g_byte_array_new();
    char *in = (char *)text.start;
    for (size_t left = wf_range_length(text); left > 0;) {
        char piece[CHUNK];
        char *out = piece;
        size_t room = sizeof piece;
        int cause = iconv(converter, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
        /* Some converters hold back a letter, in case an accent follows. */
        if (left == 0)
            iconv(converter, NULL, NULL, &out, &room);
        g_byte_array_append(utf8, (guint8 *)piece, out - piece);
        if (cause == EILSEQ && left > 0) {
            in++;
            left--;
        } else if (cause != E2BIG) {
            break;
        }
    }
    g_mime_iconv_close(converter);
    return g_byte_array_free_to_bytes(utf8);
}

/* NULL if the character set is unknown. */
static GBytes *convert(WfByteRange text, const char *charset)
{
    /* Windows programs label their own character sets as the ISO ones that those extend. */
    g_autoptr(GMimeFilter) windows = g_mime_filter_windows_new(charset);
    run_filter(windows, text);
    return wf_decode_exactly(text,
                             g_mime_filter_windows_real_charset(GMIME_FILTER_WINDOWS(windows)));
}

static GBytes *take_string(char *string)
{
    return g_bytes_new_take(string, strlen(string));
}

/* For text that claims to be UTF-8 or ASCII, or claims nothing. */
static GBytes *repair(GBytes *bytes)
{
    WfByteRange text = wf_range_of_bytes(bytes), valid = text;
    if (g_utf8_validate_len(text.start, wf_range_length(text), &valid.end))
        return g_bytes_ref(bytes);
    /* A stray byte, or a character that a limit cut in two, must not garble real UTF-8. */
    if (*valid.end == '\0' || !is_ascii(valid))
        return take_string(g_utf8_make_valid(text.start, (gssize)wf_range_length(text)));
    return take_string(g_mime_utils_decode_8bit(NULL, text.start, wf_range_length(text)));
}

GBytes *wf_decode_charset(GBytes *text, const char *charset)
{
    WfByteRange range = wf_range_of_bytes(text);
    WfByteRange name = wf_range_of_string(charset ? charset : "");
    gboolean is_unicode =
        wf_range_length(name) == 0 || wf_name_is(name, "utf-8") || wf_name_is(name, "us-ascii");
    gboolean extends_ascii =
        is_unicode || wf_name_has_prefix(name, "iso-8859") || wf_name_has_prefix(name, "windows-");
    if (range.start == range.end ||
        (extends_ascii && is_ascii(range) && !memchr(range.start, '\0', wf_range_length(range))))
        return g_bytes_ref(text);
    g_autoptr(GBytes) converted = is_unicode ? NULL : convert(range, charset);
    return repair(converted ? converted : text);
}
