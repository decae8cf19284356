/* The form in which urgent phrases compare words, and the shapes of a one-time code. */
#include "learner/base/urgent-words-private.h"

#include <string.h>

enum {
    CODE_DIGITS_LEAST = 4,
    CODE_DIGITS_MOST = 8,
    /* Some services write a code as two groups of three digits. */
    CODE_GROUP_DIGITS = 3,
    /* The same limits for a code that has letters too. */
    CODE_CHARACTERS_LEAST = 5,
    CODE_CHARACTERS_MOST = 12,
};

static void append_plain_letter(GString *folded, gunichar c)
{
    gunichar mark = 0;
    c = g_unichar_tolower(c);
    while (g_unichar_decompose(c, &c, &mark) && g_unichar_ismark(mark))
        continue;
    if (c == U'ß')
        g_string_append(folded, "ss");
    else
        g_string_append_unichar(folded, c);
}

static gboolean is_year(const char *digits, gsize length)
{
    return length == strlen("2026") && digits[0] == '2' && digits[1] == '0';
}

static void mask_number(GString *folded, gsize start)
{
    const char *word = folded->str + start;
    gsize length = folded->len - start;
    if (!g_ascii_isdigit(*word) || length < CODE_GROUP_DIGITS || length > CODE_DIGITS_MOST ||
        is_year(word, length) || strspn(word, "0123456789") < length)
        return;
    g_string_truncate(folded, start + MIN(length, CODE_DIGITS_LEAST));
    memset(folded->str + start, '0', folded->len - start);
}

const char *wf_urgent_fold_word(const char *text, GString *folded)
{
    gsize start = folded->len;
    for (;;) {
        if (g_ascii_isalnum(*text)) {
            g_string_append_c(folded, g_ascii_isupper(*text) ? *text - 'A' + 'a' : *text);
            text++;
        } else if ((*text & 0x80) && g_unichar_isalnum(g_utf8_get_char(text))) {
            append_plain_letter(folded, g_utf8_get_char(text));
            text = g_utf8_next_char(text);
        } else {
            break;
        }
    }
    mask_number(folded, start);
    return text;
}

/* A code is capitals and digits, in one piece or in groups of one size: 482913, 482 913, K7Q-2MX,
 * or 4 8 2 9 1 3 where HTML gives each digit a box. Dates and telephone numbers have groups of
 * unequal size, or of two digits. */
guint wf_urgent_lone_code_words(const char *text)
{
    const char *p = text;
    guint characters = 0, digits = 0, group = 0;
    for (;;) {
        const char *start = p;
        for (; g_ascii_isupper(*p) || g_ascii_isdigit(*p); p++)
            digits += g_ascii_isdigit(*p);
        if (p == start || (group && p - start != group))
            return 0;
        group = p - start;
        characters += group;
        if ((*p != ' ' && *p != '-') || !g_ascii_isalnum(p[1]))
            break;
        p++;
    }
    p += strspn(p, " *_])\"");
    p += *p == '.';
    if ((*p && *p != '\n' && !(*p == ' ' && p[-1] == '.')) || group == 2)
        return 0;
    gboolean is_number = digits == characters && digits >= CODE_DIGITS_LEAST &&
                         digits <= CODE_DIGITS_MOST && !is_year(text, digits);
    /* Capitals alone are a heading, unless a hyphen splits them evenly. */
    gboolean is_mixed = digits < characters && characters >= CODE_CHARACTERS_LEAST &&
                        characters <= CODE_CHARACTERS_MOST && (digits > 0 || text[group] == '-');
    return is_number || is_mixed ? characters / group : 0;
}
