#include "learner/mail/visible.h"

#include <string.h>

enum {
    QUOTES_MAX = 10,
    /* Normalising takes quadratic time, so an endless word is taken in pieces of this length. */
    WORD_MAX = 512,
    FIRST_COMBINING_MARK = 0x300,
    GRAPHEME_JOINER = 0x34f,
    ZERO_WIDTH_NON_JOINER = 0x200c,
    ZERO_WIDTH_JOINER = 0x200d,
};

WfVisible wf_visible_new(gsize limit)
{
    return (WfVisible){.text = g_string_new(NULL), .limit = limit, .word_is_nfc = TRUE};
}

void wf_visible_clear(WfVisible *visible)
{
    if (visible->text)
        g_string_free(g_steal_pointer(&visible->text), TRUE);
}

gboolean wf_visible_is_full(const WfVisible *visible)
{
    return visible->word >= visible->limit;
}

static void end_word(WfVisible *visible)
{
    if (!visible->word_is_nfc) {
        g_autofree char *word =
            g_utf8_normalize(visible->text->str + visible->word, -1, G_NORMALIZE_NFC);
        g_string_truncate(visible->text, visible->word);
        g_string_append(visible->text, word);
        visible->word_is_nfc = TRUE;
    }
    visible->word = visible->text->len;
}

static gboolean is_between_words(const WfVisible *visible)
{
    return visible->space_due || visible->breaks_due || visible->text->len == 0;
}

/* Pending white space is written only when a word follows it, so the text never ends in white
 * space. */
static void start_word(WfVisible *visible)
{
    GString *text = visible->text;
    end_word(visible);
    gboolean starts_line = visible->breaks_due || text->len == 0;
    if (!starts_line)
        g_string_append_c(text, ' ');
    else if (text->len)
        g_string_append_len(text, "\n\n", visible->breaks_due);
    for (guint i = 0; starts_line && i < MIN(visible->quotes, QUOTES_MAX); i++)
        g_string_append(text, "> ");
    visible->space_due = FALSE;
    visible->breaks_due = 0;
    visible->word = text->len;
}

static gboolean is_ascii_graphic(char c)
{
    return c > ' ' && c < 0x7f;
}

/* Copies a run of ASCII words with single spaces between them in one step. Most of mail is such
 * text. */
static const char *add_ascii(WfVisible *visible, WfByteRange text)
{
    text = wf_range_head(text, WORD_MAX);
    /* This loop avoids a branch at the end of each word, which the processor would mostly predict
     * wrongly. */
    const char *end = text.start + 1;
    char lowest = visible->word_is_nfc ? ' ' : '!';
    while (end < text.end && (guchar)*end < 0x7f && *end >= lowest + (end[-1] == ' '))
        end++;
    end -= end[-1] == ' ';
    g_string_append_len(visible->text, text.start, end - text.start);
    const char *space = memrchr(text.start, ' ', end - text.start);
    if (space)
        visible->word = visible->text->len - (end - space - 1);
    return end;
}

/* Joiners inside a word are part of Persian and Indic spelling, and are kept. Between words they
 * are only a newsletter's padding. */
static gboolean is_invisible(const WfVisible *visible, gunichar c)
{
    if (c == ZERO_WIDTH_NON_JOINER || c == ZERO_WIDTH_JOINER)
        return is_between_words(visible);
    GUnicodeType type = g_unichar_type(c);
    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT || c == GRAPHEME_JOINER;
}

static gboolean may_change_in_nfc(gunichar c)
{
    if (c < FIRST_COMBINING_MARK)
        return FALSE;
    GUnicodeBreakType kind = g_unichar_break_type(c);
    if (g_unichar_ismark(c) || kind == G_UNICODE_BREAK_HANGUL_V_JAMO ||
        kind == G_UNICODE_BREAK_HANGUL_T_JAMO)
        return TRUE;
    gunichar base = 0, mark = 0, composed = 0;
    return g_unichar_decompose(c, &base, &mark) && !g_unichar_compose(base, mark, &composed);
}

static const char *add_character(WfVisible *visible, WfByteRange text)
{
    gunichar c = g_utf8_get_char_validated(text.start, (gssize)wf_range_length(text));
    if (!g_unichar_validate(c))
        return text.start + 1;
    if (g_unichar_isspace(c)) {
        visible->space_due = TRUE;
    } else if (!is_invisible(visible, c)) {
        if (is_between_words(visible))
            start_word(visible);
        if (may_change_in_nfc(c))
            visible->word_is_nfc = FALSE;
        g_string_append_unichar(visible->text, c);
    }
    return g_utf8_next_char(text.start);
}

void wf_visible_add(WfVisible *visible, WfByteRange text)
{
    while (text.start < text.end && !wf_visible_is_full(visible)) {
        if (is_ascii_graphic(*text.start)) {
            if (is_between_words(visible))
                start_word(visible);
            text.start = add_ascii(visible, text);
        } else if (g_ascii_isspace(*text.start)) {
            visible->space_due = TRUE;
            text.start++;
        } else {
            text.start = add_character(visible, text);
        }
        if (visible->text->len - visible->word > WORD_MAX)
            end_word(visible);
    }
}

void wf_visible_break(WfVisible *visible)
{
    visible->breaks_due = MIN(visible->breaks_due + 1, 2);
}

void wf_visible_start_line(WfVisible *visible)
{
    visible->breaks_due = MAX(visible->breaks_due, 1);
}

void wf_visible_start_paragraph(WfVisible *visible)
{
    visible->breaks_due = 2;
}

static WfByteRange without_line_end(WfByteRange line)
{
    while (line.end > line.start && (line.end[-1] == '\n' || line.end[-1] == '\r'))
        line.end--;
    return line;
}

static void add_flowed_line(WfVisible *visible, WfByteRange line, gboolean delete_space)
{
    guint quotes = 0;
    for (; line.start < line.end && *line.start == '>'; line.start++)
        quotes++;
    if (line.start < line.end && *line.start == ' ')
        line.start++;
    if (quotes != visible->quotes)
        wf_visible_start_line(visible);
    visible->quotes = quotes;

    gboolean goes_on = line.start < line.end && line.end[-1] == ' ' && !wf_name_is(line, "-- ");
    if (goes_on && delete_space)
        line.end--;
    wf_visible_add(visible, line);
    if (!goes_on)
        wf_visible_break(visible);
}

void wf_visible_add_plain(WfVisible *visible, WfByteRange text, gboolean flowed,
                          gboolean delete_space)
{
    while (text.start < text.end && !wf_visible_is_full(visible)) {
        WfByteRange line = without_line_end(wf_range_take_line(&text));
        /* A ">" before "From " was put there by an mbox file, and does not mark quoted text. */
        if (wf_range_has_prefix(line, ">From "))
            line.start++;
        if (flowed) {
            add_flowed_line(visible, line, delete_space);
        } else {
            wf_visible_add(visible, line);
            wf_visible_break(visible);
        }
    }
    visible->quotes = 0;
}

char *wf_visible_finish(WfVisible *visible)
{
    end_word(visible);
    GString *text = g_steal_pointer(&visible->text);
    if (text->len > visible->limit) {
        const char *end = g_utf8_find_prev_char(text->str, text->str + visible->limit + 1);
        g_string_truncate(text, end - text->str);
    }
    return g_strchomp(g_string_free(text, FALSE));
}

char *wf_visible_line(const char *text, gsize limit)
{
    WfVisible visible = wf_visible_new(limit);
    wf_visible_add(&visible, wf_range_of_string(text ? text : ""));
    return wf_visible_finish(&visible);
}
