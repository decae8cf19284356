#include "learner/base/fold.h"

#include <string.h>

gboolean wf_char_is_invisible(gunichar c)
{
    return g_unichar_type(c) == G_UNICODE_FORMAT || c == 0x034f /* grapheme joiner */ ||
           (c >= 0xfe00 && c <= 0xfe0f) || (c >= 0xe0100 && c <= 0xe01ef) /* variants */ ||
           c == 0x3164 || c == 0xffa0 /* Hangul fillers */;
}

gboolean wf_char_is_apostrophe(gunichar c)
{
    return c == '\'' || c == U'’' || c == U'ʼ' || c == U'´';
}

char *wf_fold_case(const char *text, gssize length)
{
    const char *end = text + (length < 0 ? strlen(text) : (gsize)length);
    g_autoptr(GString) visible = g_string_sized_new(end - text);

    for (const char *p = text; p < end; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (!wf_char_is_invisible(c))
            g_string_append_unichar(visible, c);
    }
    if (g_str_is_ascii(visible->str))
        return g_ascii_strdown(visible->str, -1);

    /* The text is normalised twice, because decomposing it can uncover capitals that must be
     * folded, and folding can leave marks that must be composed again. */
    g_autofree char *decomposed = g_utf8_normalize(visible->str, -1, G_NORMALIZE_NFKD);
    g_autofree char *lower = g_utf8_casefold(decomposed, -1);
    return g_utf8_normalize(lower, -1, G_NORMALIZE_NFKC);
}

/* Whether writers of the script leave out `mark` on `base` and still mean the same word. */
static gboolean is_accent(gunichar base, gunichar mark)
{
    if (g_unichar_type(mark) != G_UNICODE_NON_SPACING_MARK)
        return FALSE;
    switch (g_unichar_get_script(base)) {
    case G_UNICODE_SCRIPT_LATIN:
    case G_UNICODE_SCRIPT_GREEK:
    case G_UNICODE_SCRIPT_HEBREW:
    case G_UNICODE_SCRIPT_ARABIC:
        return TRUE;
    case G_UNICODE_SCRIPT_CYRILLIC:
        return base == U'е' || mark == 0x0301; /* ё and stress, but not й */
    default:
        return FALSE;
    }
}

/* Unicode does not decompose letters with a stroke, so removing accents would miss them. */
static gunichar without_stroke(gunichar c)
{
    switch (c) {
    case U'ø':
        return 'o';
    case U'ł':
        return 'l';
    case U'đ':
        return 'd';
    case U'ı':
        return 'i';
    default:
        return c;
    }
}

char *wf_fold_accents(const char *folded)
{
    if (g_str_is_ascii(folded))
        return g_strdup(folded);

    g_autofree char *decomposed = g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
    g_autoptr(GString) plain = g_string_sized_new(strlen(folded));
    gunichar base = 0;

    for (const char *p = decomposed; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (!g_unichar_ismark(c))
            base = c;
        if (!is_accent(base, c))
            g_string_append_unichar(plain, without_stroke(c));
    }
    return g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFC);
}

char *wf_fold_line(const char *text)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (g_unichar_isspace(c) || g_unichar_iscntrl(c))
            g_string_append_c(line, ' ');
        else if (!wf_char_is_invisible(c))
            g_string_append_unichar(line, c);
    }
    return g_utf8_normalize(line->str, -1, G_NORMALIZE_NFC);
}

char *wf_squeeze_spaces(char *line)
{
    char *out = g_strstrip(line);

    for (const char *in = line; *in; in++) {
        if (in[0] != ' ' || in[1] != ' ')
            *out++ = *in;
    }
    *out = '\0';
    return line;
}

char *wf_fold_name(const char *name)
{
    g_autofree char *line = wf_fold_line(name);

    return wf_squeeze_spaces(wf_fold_case(line, -1));
}
