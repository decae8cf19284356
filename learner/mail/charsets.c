#include "learner/mail/charsets.h"

#include "learner/mail/decode.h"
#include "learner/mail/faulty-charsets.h"

#include <string.h>

#define ESCAPE '\x1b'
#define KOREAN "CP949"
#define JAPANESE_7_BIT "ISO-2022-JP"

/* Browsers look for a page's label in its first kilobyte; mail templates put more before it. */
enum {
    META_SEARCH_BYTES = 8192
};

/* Mail programs write the Windows extension of a character set under the plain set's label, and
 * read it so. These follow the WHATWG Encoding Standard. Every label has a space on each side. */
static const struct {
    const char *meant, *labels;
} meanings[] = {
    {"CP932", " shift_jis shift-jis sjis x-sjis ms_kanji csshiftjis ms932 windows-31j "},
    {JAPANESE_7_BIT, " iso-2022-jp csiso2022jp cp50220 cp50221 "},
    {"EUC-JP-MS", " euc-jp x-euc-jp "},
    {KOREAN,
     " ks_c_5601-1987 ks_c_5601-1989 ks_c_5601 ksc5601 ksc_5601 euc-kr korean x-windows-949 "
     "windows-949 cp949 mscp949 ms949 uhc "},
    {"GB18030", " gb2312 gb_2312 gb_2312-80 gbk x-gbk euc-cn chinese "},
    {"CP874", " tis-620 iso-8859-11 windows-874 dos-874 "},
    {"CP1252", " iso-8859-1 iso8859-1 latin1 "},
    {"CP1254", " iso-8859-9 "},
    {"ISO-8859-8", " iso-8859-8-i iso-8859-8-e "},
    {"MACINTOSH", " x-mac-roman "},
    {"MAC-CYRILLIC", " x-mac-cyrillic "},
    {"UTF-7", " unicode-1-1-utf-7 "},
};

/* NULL if the label means what it says. */
static const char *meaning_of(const char *label)
{
    g_autofree char *lower = g_ascii_strdown(label, -1);
    g_autofree char *spaced = g_strconcat(" ", lower, " ", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(meanings); i++)
        if (strstr(meanings[i].labels, spaced))
            return meanings[i].meant;
    return NULL;
}

/* Writes the character in this row and cell of JIS X 0208 as Shift_JIS numbers it. */
static void append_shifted(GByteArray *out, guint8 row, guint8 cell)
{
    guint8 offset_in_odd_row = cell < 0x60 ? 0x1f : 0x20;
    guint8 pair[] = {(row + 1) / 2 + (row < 0x5f ? 0x70 : 0xb0),
                     cell + (row % 2 == 0 ? 0x7e : offset_in_odd_row)};
    g_byte_array_append(out, pair, sizeof pair);
}

/* iconv has no ISO-2022-JP with the Windows characters. Shift_JIS numbers the same rows and cells
 * differently, and iconv does have them there. NULL for text that uses other sets. */
static GBytes *as_shift_jis(WfByteRange text)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    char set = 'B';
    gboolean double_byte = FALSE;
    while (text.start < text.end) {
        guint8 first = *text.start++;
        if (first == ESCAPE) {
            if (wf_range_length(text) < 2)
                break;
            double_byte = text.start[0] == '$';
            set = text.start[1];
            if (!set || !strchr(double_byte ? "@B" : "BJI", set) ||
                !(double_byte || *text.start == '('))
                return NULL;
            text.start += 2;
        } else if (!g_ascii_isgraph(first)) {
            g_byte_array_append(out, &first, 1);
        } else if (!double_byte) {
            first |= set == 'I' ? 0x80 : 0; /* half-width katakana */
            g_byte_array_append(out, &first, 1);
        } else if (text.start < text.end) {
            append_shifted(out, first, *text.start++);
        }
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&out));
}

static GBytes *convert_as_meant(WfByteRange text, const char *meant)
{
    g_autoptr(GBytes) shifted = g_str_equal(meant, JAPANESE_7_BIT) ? as_shift_jis(text) : NULL;
    return shifted ? wf_decode_exactly(wf_range_of_bytes(shifted), "CP932")
                   : wf_decode_exactly(text, meant);
}

static gboolean is_plain_utf8(WfByteRange text)
{
    return g_utf8_validate_len(text.start, wf_range_length(text), NULL) &&
           !memchr(text.start, ESCAPE, wf_range_length(text));
}

static gboolean names_no_legacy_set(const char *label)
{
    WfByteRange name = wf_range_of_string(label ? label : "");
    return name.start == name.end || wf_name_is(name, "us-ascii") ||
           wf_name_has_prefix(name, "utf");
}

static char *meta_label(WfByteRange html)
{
    g_autoptr(GRegex) meta = g_regex_new("<meta\\s[^<>]*?charset\\s*=\\s*[\"']?([\\w.:-]+)",
                                         G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gssize length = (gssize)wf_range_length(wf_range_head(html, META_SEARCH_BYTES));
    return g_regex_match_full(meta, html.start, length, 0, 0, &match, NULL)
               ? g_match_info_fetch(match, 1)
               : NULL;
}

static GBytes *decode_as_meant(GBytes *text, const char *label)
{
    const char *meant = label ? meaning_of(label) : NULL;
    GBytes *utf8 = meant ? convert_as_meant(wf_range_of_bytes(text), meant) : NULL;
    return utf8 ? utf8 : wf_decode_charset(text, label);
}

GBytes *wf_charsets_read_text(WfReader *reader, GBytes *text, const char *label, gboolean is_html)
{
    g_autoptr(GBytes) literal = wf_decode_charset(text, label);
    if (reader->literal)
        return g_steal_pointer(&literal);

    /* Programs that recode a page to UTF-8 leave its old label in it. */
    gboolean unlabelled = !label || !*label || g_ascii_strcasecmp(label, "us-ascii") == 0;
    g_autofree char *meta = is_html && unlabelled && !is_plain_utf8(wf_range_of_bytes(text))
                                ? meta_label(wf_range_of_bytes(text))
                                : NULL;
    label = meta ? meta : label;
    if (names_no_legacy_set(label))
        return g_steal_pointer(&literal);
    if (!reader->declared)
        reader->declared = g_strdup(label);
    if (!meta && (literal == text || !meaning_of(label)))
        return g_steal_pointer(&literal);
    GBytes *meant = decode_as_meant(text, label);
    reader->departed |= !g_bytes_equal(meant, literal);
    return meant;
}

typedef struct {
    WfByteRange label, text;
    char encoding; /* 'b' or 'q' */
    const char *end;
} EncodedWord;

/* RFC 2047: =?label?encoding?text?= */
static gboolean find_encoded_word(const char *p, EncodedWord *word)
{
    if (p[0] != '=' || p[1] != '?')
        return FALSE;
    const char *mark = p + 2 + strcspn(p + 2, "? \t\r\n");
    if (*mark != '?' || !mark[1] || !strchr("bBqQ", mark[1]) || mark[2] != '?')
        return FALSE;
    const char *end = mark + 3 + strcspn(mark + 3, "?");
    *word = (EncodedWord){{p + 2, mark}, {mark + 3, end}, g_ascii_tolower(mark[1]), end};
    if (*end != '?' || end[1] != '=')
        return FALSE;
    word->end += strlen("?=");
    return TRUE;
}

static void append_decoded(GString *bytes, const EncodedWord *word)
{
    g_autofree char *text = g_strndup(word->text.start, wf_range_length(word->text));
    gboolean is_base64 = word->encoding == 'b';
    if (!is_base64)
        g_strdelimit(text, "_", ' ');
    g_autoptr(GBytes) decoded = wf_decode_transfer(
        wf_range_of_string(text),
        is_base64 ? GMIME_CONTENT_ENCODING_BASE64 : GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE,
        G_MAXSIZE);
    WfByteRange range = wf_range_of_bytes(decoded);
    g_string_append_len(bytes, range.start, (gssize)wf_range_length(range));
}

/* Writes out the words with one label that start at `start`, and returns where they end. They are
 * taken together because a character may be split between two. */
static const char *respell_words(WfReader *reader, const char *start, EncodedWord word,
                                 GString *out)
{
    g_autofree char *label = g_strndup(word.label.start, wf_range_length(word.label));
    const char *meant = meaning_of(label), *end = word.end;
    /* GMime cannot be given the Korean Windows set even by its own name (faulty-charsets.h). */
    gboolean is_literal =
        meant && g_str_equal(meant, KOREAN) && wf_names_faulty_charset((WfByteRange){start, end});
    g_autoptr(GBytes) utf8 = NULL;
    if (meant && (is_literal || !reader->literal)) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        do {
            append_decoded(bytes, &word);
            end = word.end;
        } while (find_encoded_word(end + strspn(end, " \t\r\n"), &word) &&
                 wf_name_is(word.label, label));
        WfByteRange range = {bytes->str, bytes->str + bytes->len};
        g_autoptr(GBytes) literal = is_literal ? NULL : wf_decode_exactly(range, label);
        utf8 = convert_as_meant(range, meant);
        if (utf8 && literal && g_bytes_equal(utf8, literal))
            g_clear_pointer(&utf8, g_bytes_unref);
    }
    if (!utf8) {
        g_string_append_len(out, start, end - start);
        return end;
    }
    reader->departed = TRUE;
    g_string_append(out, "=?utf-8?q?");
    for (WfByteRange rest = wf_range_of_bytes(utf8); rest.start < rest.end; rest.start++)
        g_string_append_printf(out, "=%02X", (guchar)*rest.start);
    g_string_append(out, "?=");
    return end;
}

/* Text outside encoded words is in the character set that the body declares. Bytes that a careless
 * program left raw inside an encoded word are not: they have that word's label. */
static void append_unencoded(WfReader *reader, WfByteRange text, GString *out)
{
    g_autoptr(GBytes) converted = NULL;
    if (reader->declared && !is_plain_utf8(text)) {
        g_autoptr(GBytes) raw = g_bytes_new_static(text.start, wf_range_length(text));
        converted = decode_as_meant(raw, reader->declared);
        text = wf_range_of_bytes(converted);
        reader->departed = TRUE;
    }
    g_string_append_len(out, text.start, (gssize)wf_range_length(text));
}

char *wf_charsets_read_header(WfReader *reader, WfByteRange value)
{
    g_autoptr(GString) line = g_string_sized_new(wf_range_length(value));
    for (; value.start < value.end; value.start++)
        if (*value.start)
            g_string_append_c(line, *value.start);

    GString *out = g_string_sized_new(line->len);
    const char *rest = line->str;
    for (const char *start = rest; (start = strstr(start, "=?"));) {
        EncodedWord word;
        if (find_encoded_word(start, &word)) {
            append_unencoded(reader, (WfByteRange){rest, start}, out);
            start = rest = respell_words(reader, start, word, out);
        } else {
            start++;
        }
    }
    append_unencoded(reader, wf_range_of_string(rest), out);
    return g_string_free(out, FALSE);
}
