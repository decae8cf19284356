#include "learner/text/sieve-pattern.h"

#include "learner/base/fold.h"

#include <string.h>

/* Sieve's "?" stands for one byte, which may be part of a character, or a space that we drop. */
#define ANY_BYTE ".?"
#define ANY_TEXT ".*"

/* One item of a POSIX extended expression, and then the repeat that follows it, if any. */
#define POSIX_ITEM                                                    \
    "\\G(\\[\\^?\\]?(?:\\[:\\w+:\\]|[^]\\[])*\\]|\\\\.|[^[\\\\*+?{])" \
    "([*+?]|\\{\\d+(?:,\\d*)?\\}|)"

/* The items that mean the same to POSIX and to PCRE2, and that match only visible ASCII. */
#define PLAIN_ITEM                                \
    "^(?:(?!\\.)[!-~]|\\\\(?![<>`'])[[:punct:]]|" \
    "\\[(?![.:=^])(?:\\[:(?:alnum|alpha|digit):\\]|(?![][\\\\])[!-~])+\\])$"

static gboolean is_unseen(gunichar c)
{
    return wf_char_is_invisible(c) || (g_unichar_iscntrl(c) && !g_unichar_isspace(c));
}

/* What lies between two characters that we can look for. */
typedef struct {
    gboolean space, any_text;
    guint bytes; /* each "?", and each character that we do not see */
} Gap;

static void append_gap(GString *pattern, Gap gap, gboolean is_inside)
{
    if (gap.any_text)
        g_string_append(pattern, ANY_TEXT);
    else if (gap.bytes == 1 && !gap.space)
        g_string_append(pattern, ANY_BYTE);
    else if (gap.bytes)
        g_string_append_printf(pattern, ".{0,%u}", gap.space ? 2 * gap.bytes + 1 : gap.bytes);
    else if (gap.space && is_inside)
        g_string_append_c(pattern, ' ');
}

/* For :is, :contains and :matches. A "*" at either end just lifts the anchor there. */
static char *from_text(const char *key, gboolean wild, gboolean anchored, const char *start,
                       const char *end)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    Gap gap = {.any_text = !anchored};
    for (const char *at = key; *at; at = g_utf8_next_char(at)) {
        gboolean escaped = wild && *at == '\\' && at[1];
        at += escaped;
        gunichar c = g_utf8_get_char(at);
        if (wild && !escaped && c == '*') {
            gap.any_text = TRUE;
        } else if ((wild && !escaped && c == '?') || is_unseen(c)) {
            gap.bytes++;
        } else if (g_unichar_isspace(c)) {
            gap.space = TRUE;
        } else {
            if (pattern->len)
                append_gap(pattern, gap, TRUE);
            else if (!gap.any_text)
                append_gap(g_string_append(pattern, start), gap, FALSE);
            if (strchr("\\^$.|?*+()[]{}/", *at))
                g_string_append_c(pattern, '\\');
            g_string_append_unichar(pattern, c);
            gap = (Gap){0};
        }
    }
    if (!pattern->len)
        return NULL;
    if (anchored && !gap.any_text) {
        append_gap(pattern, gap, FALSE);
        g_string_append(pattern, end);
    }
    return g_string_free(g_steal_pointer(&pattern), FALSE);
}

/* An item that could match white space, or that PCRE2 would read otherwise, becomes a wildcard. */
static void append_item(GString *pattern, const char *item, const char *repeat)
{
    gunichar c = g_utf8_get_char(item);
    if (g_regex_match_simple(PLAIN_ITEM, item, G_REGEX_RAW, 0)) {
        for (const char *at = item; *at; at++) {
            if (*at == '/' && *item != '\\')
                g_string_append_c(pattern, '\\');
            g_string_append_c(pattern, *at);
        }
        g_string_append(pattern, repeat);
    } else if (g_unichar_isspace(c)) {
        g_string_append(pattern, " ?");
    } else if (*repeat || c == '\\') {
        g_string_append(pattern, ANY_TEXT);
    } else {
        g_string_append(pattern, g_unichar_isalnum(c) ? item : ANY_BYTE);
    }
}

static char *from_posix(const char *key, const char *start, const char *end)
{
    g_autoptr(GRegex) items = g_regex_new(POSIX_ITEM, G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GString) pattern = g_string_new(NULL);
    g_autoptr(GMatchInfo) match = NULL;
    gsize done = 0;
    for (g_regex_match(items, key, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *item = g_match_info_fetch(match, 1);
        g_autofree char *repeat = g_match_info_fetch(match, 2);
        if (*repeat && strchr("(|^$", *item))
            return NULL;
        if (*item == '^' || *item == '$')
            g_string_append(pattern, *item == '^' ? start : end);
        else
            append_item(pattern, item, repeat);
        done += strlen(item) + strlen(repeat);
    }
    return key[done] || !pattern->len ? NULL : g_string_free(g_steal_pointer(&pattern), FALSE);
}

char *wf_sieve_pattern(const WfSieveNode *test, const char *key, const char *start, const char *end)
{
    g_autofree char *composed = g_utf8_normalize(key, -1, G_NORMALIZE_NFC);
    if (wf_sieve_has_tag(test, ":regex"))
        return from_posix(composed, start, end);
    return from_text(composed, wf_sieve_has_tag(test, ":matches"),
                     !wf_sieve_has_tag(test, ":contains"), start, end);
}
