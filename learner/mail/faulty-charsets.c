#include "learner/mail/faulty-charsets.h"

#include <string.h>

/* glibc pays no regard to case or to most punctuation in a name, and neither does this. */
static char *letters_and_digits(WfByteRange text)
{
    char *kept = g_malloc(wf_range_length(text) + 1);
    char *end = kept;
    for (const char *at = text.start; at < text.end; at++)
        if (g_ascii_isalnum(*at))
            *end++ = g_ascii_tolower(*at);
    *end = '\0';
    return kept;
}

/* Each name that glibc or GMime knows for the two contains one of these. */
static gboolean is_faulty(WfByteRange name)
{
    static const char *const parts[] = {"uhc", "949", "osf100203b5", "2022cnext"};
    g_autofree char *plain = letters_and_digits(name);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (strstr(plain, parts[i]))
            return TRUE;
    return FALSE;
}

/* Takes what precedes the next `mark`, and the mark. FALSE if there is none. */
static gboolean take_until(WfByteRange *rest, char mark, WfByteRange *before)
{
    const char *found =
        rest->start < rest->end ? memchr(rest->start, mark, wf_range_length(*rest)) : NULL;
    if (!found)
        return FALSE;
    *before = (WfByteRange){rest->start, found};
    rest->start = found + 1;
    return TRUE;
}

/* RFC 2047: =?NAME?B?...?= */
static gboolean is_in_encoded_word(WfByteRange rest)
{
    WfByteRange name;
    WfByteRange next;
    if (!take_until(&rest, '?', &name))
        return FALSE;
    for (; take_until(&rest, '?', &next); name = next) {
        g_autofree char *encoding = letters_and_digits(next);
        if ((g_str_equal(encoding, "b") || g_str_equal(encoding, "q")) && is_faulty(name))
            return TRUE;
    }
    return FALSE;
}

/* RFC 2231: filename*=NAME'language'... */
static gboolean is_in_parameter(WfByteRange rest)
{
    WfByteRange unwanted;
    for (WfByteRange name; take_until(&rest, '\'', &name);)
        if (take_until(&name, '*', &unwanted) && is_faulty(name))
            return TRUE;
    return FALSE;
}

gboolean wf_names_faulty_charset(WfByteRange header)
{
    return is_in_encoded_word(header) || is_in_parameter(header);
}

char *wf_avoid_faulty_charsets(char *value)
{
    if (!wf_names_faulty_charset(wf_range_of_string(value)))
        return value;
    g_autofree char *original = value;
    g_autoptr(GRegex) korean = g_regex_new("(?<==\\?)(uhc|(ms)?cp949|windows-949)(?=\\?)",
                                           G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    value = g_regex_replace_literal(korean, original, -1, 0, "euc-kr", 0, NULL);
    return wf_names_faulty_charset(wf_range_of_string(value)) ? g_strdelimit(value, "?'", ' ')
                                                              : value;
}
