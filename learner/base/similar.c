#include "learner/similar.h"

#include "learner/base/fold.h"

enum {
    SLIPS_MAX = 3,
    LETTERS_PER_SLIP = 4
};

typedef struct {
    gunichar *chars;
    glong length;
} Name;

static Name fold(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *lower = wf_fold_case(valid, -1);
    g_autofree char *plain = wf_fold_accents(lower);
    Name name;

    name.chars = g_utf8_to_ucs4_fast(plain, -1, &name.length);
    return name;
}

static Name skip(Name name, glong count)
{
    return (Name){name.chars + count, name.length - count};
}

/* Whether `a` can be turned into `b` by at most `slips` edits. An edit changes, adds or drops a
 * letter, or swaps it with the next. */
static gboolean is_within(Name a, Name b, glong slips)
{
    while (a.length > 0 && b.length > 0 && a.chars[0] == b.chars[0]) {
        a = skip(a, 1);
        b = skip(b, 1);
    }
    if (a.length == 0 || b.length == 0)
        return a.length + b.length <= slips;
    if (slips == 0)
        return FALSE;

    /* Both end in a zero, so there is always a second character to look at. */
    gboolean swapped = a.chars[0] == b.chars[1] && a.chars[1] == b.chars[0];
    return (swapped && is_within(skip(a, 2), skip(b, 2), slips - 1)) ||
           is_within(skip(a, 1), skip(b, 1), slips - 1) || is_within(skip(a, 1), b, slips - 1) ||
           is_within(a, skip(b, 1), slips - 1);
}

const char *wf_similar_name(const char *typed, const char *const *names)
{
    Name wanted = fold(typed);
    glong allowed = MIN((wanted.length + 1) / LETTERS_PER_SLIP, SLIPS_MAX);
    const char *nearest = NULL;

    for (; *names; names++) {
        Name name = fold(*names);

        if (g_str_equal(*names, typed)) {
            nearest = *names;
            allowed = -1;
        }
        for (; allowed >= 0 && is_within(wanted, name, allowed); allowed--)
            nearest = *names;
        g_free(name.chars);
    }
    g_free(wanted.chars);
    return nearest;
}
