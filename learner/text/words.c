#include "learner/text/words.h"

#include <string.h>

#include "learner/base/fold.h"
#include "learner/text/language.h"

/* This number is odd and has bits set throughout, so multiplying by it spreads every byte into the
 * top bits of a key. */
#define KEY_FACTOR G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)

enum {
    TYPICAL_BYTES_PER_WORD = 5
};

typedef enum {
    CHAR_GAP,
    CHAR_LETTER,    /* or digit */
    CHAR_UNSPACED,  /* a letter of a script that does not set its words apart */
    CHAR_MARK,      /* belongs to the letter before it */
    CHAR_INVISIBLE, /* neither starts nor ends a word */
    CHAR_APOSTROPHE,
} CharKind;

typedef struct {
    WfLanguage *language;
    const char *text;
    GArray *words; /* longer than `count` until the end: appending one by one is slow */
    guint count;
    gboolean pairs;
    gboolean quoted;
} Splitter;

static inline gboolean is_ascii(char c)
{
    return (guchar)c < 0x80;
}

static gboolean is_unspaced(gunichar c)
{
    switch (g_unichar_get_script(c)) {
    case G_UNICODE_SCRIPT_HAN:
    case G_UNICODE_SCRIPT_HIRAGANA:
    case G_UNICODE_SCRIPT_KATAKANA:
    case G_UNICODE_SCRIPT_HANGUL: /* has spaces, but none before its particles */
    case G_UNICODE_SCRIPT_THAI:
    case G_UNICODE_SCRIPT_LAO:
    case G_UNICODE_SCRIPT_KHMER:
    case G_UNICODE_SCRIPT_MYANMAR:
    case G_UNICODE_SCRIPT_TIBETAN:
        return TRUE;
    default:
        return c == U'ー' || c == U'ｰ';
    }
}

static CharKind kind_at(const char *p)
{
    if (is_ascii(*p) && *p != '\'')
        return g_ascii_isalnum(*p) ? CHAR_LETTER : CHAR_GAP;

    gunichar c = g_utf8_get_char(p);
    if (wf_char_is_apostrophe(c))
        return CHAR_APOSTROPHE;
    if (wf_char_is_invisible(c))
        return CHAR_INVISIBLE;
    if (g_unichar_ismark(c) || c == U'ﾞ' || c == U'ﾟ')
        return CHAR_MARK;
    if (g_unichar_isalnum(c))
        return is_unspaced(c) ? CHAR_UNSPACED : CHAR_LETTER;
    return CHAR_GAP;
}

static inline void add_keyed(Splitter *splitter, const char *start, const char *end, guint64 key)
{
    if (splitter->count == splitter->words->len)
        g_array_set_size(splitter->words, 2 * splitter->count);
    if (end - start > G_MAXUINT16)
        end = g_utf8_find_prev_char(start, start + G_MAXUINT16);

    WfWord *word = &g_array_index(splitter->words, WfWord, splitter->count++);
    word->offset = start - splitter->text;
    word->length = end - start;
    word->quoted = splitter->quoted;
    wf_language_look_up(splitter->language, start, key, word);
}

static void add(Splitter *splitter, const char *start, const char *end)
{
    add_keyed(splitter, start, end, wf_hash(0, start, end - start));
}

/* "don't", "O'Brien" and Ukrainian "сім'я" are one word. "Ana's" and "l'été" are two, so that the
 * name or noun is found. */
static gboolean apostrophe_joins(const char *start, const char *apostrophe)
{
    const char *next = g_utf8_next_char(apostrophe);
    char before = g_ascii_tolower(apostrophe[-1]);

    if (kind_at(next) != CHAR_LETTER)
        return FALSE;
    if (before == 'n' && g_ascii_tolower(*next) == 't')
        return kind_at(next + 1) != CHAR_LETTER;
    if (before == 'o')
        return apostrophe - start == 1;
    return g_unichar_get_script(g_utf8_get_char(next)) == G_UNICODE_SCRIPT_CYRILLIC;
}

/* Where the word that begins at `start`, and is known to reach `end`, really ends. */
static const char *end_of_word(const char *start, const char *end)
{
    for (const char *p = end;; p = g_utf8_next_char(p)) {
        CharKind kind = kind_at(p);

        if (kind == CHAR_LETTER || kind == CHAR_MARK)
            end = g_utf8_next_char(p);
        else if (kind == CHAR_APOSTROPHE ? !apostrophe_joins(start, p) : kind != CHAR_INVISIBLE)
            return end;
    }
}

/* The fast path for an ASCII word, which nearly every word of most mail takes. Like the other
 * paths, it returns the place from which to go on. */
static inline const char *split_ascii(Splitter *splitter, const char *start)
{
    const char *end = start;
    guint64 key = 0;

    do
        key = (key + (guchar)*end++) * KEY_FACTOR;
    while (g_ascii_isalnum(*end));

    if (is_ascii(*end) && *end != '\'') {
        add_keyed(splitter, start, end, key);
    } else {
        end = end_of_word(start, end);
        add(splitter, start, end);
    }
    return end;
}

/* The end of the letter at `start` and its marks. `next` is the first visible thing after it. */
static const char *end_of_letter(const char *start, const char **next)
{
    const char *end = g_utf8_next_char(start);

    for (*next = end;; *next = g_utf8_next_char(*next)) {
        CharKind kind = kind_at(*next);

        if (kind == CHAR_MARK)
            end = g_utf8_next_char(*next);
        else if (kind != CHAR_INVISIBLE)
            return end;
    }
}

static const char *split_unspaced(Splitter *splitter, const char *start)
{
    const char *next = NULL;
    const char *end = end_of_letter(start, &next);

    if (!splitter->pairs || kind_at(next) != CHAR_UNSPACED) {
        add(splitter, start, end);
        return next;
    }
    while (kind_at(next) == CHAR_UNSPACED) {
        const char *second = next;

        add(splitter, start, end_of_letter(second, &next));
        start = second;
    }
    return next;
}

static const char *split_unicode(Splitter *splitter, const char *start)
{
    CharKind kind = kind_at(start);
    const char *end = g_utf8_next_char(start);

    if (kind == CHAR_UNSPACED)
        return split_unspaced(splitter, start);
    if (kind == CHAR_LETTER) {
        end = end_of_word(start, end);
        add(splitter, start, end);
    }
    return end;
}

static GArray *split(WfLanguage *language, const char *text, gboolean pairs)
{
    Splitter splitter = {
        .language = language,
        .text = text,
        .words = g_array_new(FALSE, FALSE, sizeof(WfWord)),
        .pairs = pairs,
        .quoted = *text == '>',
    };

    g_array_set_size(splitter.words, strlen(text) / TYPICAL_BYTES_PER_WORD + 1);
    for (const char *p = text; *p;) {
        if (g_ascii_isalnum(*p))
            p = split_ascii(&splitter, p);
        else if (!is_ascii(*p))
            p = split_unicode(&splitter, p);
        else if (*p++ == '\n')
            splitter.quoted = *p == '>';
    }
    return g_array_set_size(splitter.words, splitter.count);
}

GArray *wf_words_split(WfLanguage *language, const char *text)
{
    return split(language, text, TRUE);
}

GArray *wf_words_split_letters(WfLanguage *language, const char *text)
{
    return split(language, text, FALSE);
}

gboolean wf_words_is_unspaced(const char *text)
{
    return kind_at(text) == CHAR_UNSPACED;
}
