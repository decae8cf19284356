#include "learner/text/phrase.h"

#include <string.h>

#include "learner/base/fold.h"
#include "learner/text/language.h"

static const char *end_of(const char *text, const WfWord *word)
{
    return text + word->offset + word->length;
}

static guint64 key_of(WfCompare compare, const char *text, const WfWord *word)
{
    if (compare == WF_COMPARE_NAME)
        return wf_hash_unaccented(text, word);
    return compare == WF_COMPARE_FORM ? word->form : word->stem;
}

static char *sign_before(const char *text, const char *word)
{
    const char *sign = g_utf8_find_prev_char(text, word);

    if (sign && (*sign == '[' || *sign == '#' || *sign == '@' ||
                 g_unichar_type(g_utf8_get_char(sign)) == G_UNICODE_CURRENCY_SYMBOL))
        return g_strndup(sign, word - sign);
    return g_strdup("");
}

WfPhrase *wf_phrase_new(const char *text, WfLanguage *language, WfCompare compare)
{
    g_autoptr(GArray) array = wf_words_split_letters(language, text);
    const WfWord *words = (const WfWord *)array->data;

    if (array->len == 0)
        return NULL;

    WfPhrase *phrase = g_malloc0(sizeof *phrase + array->len * sizeof *phrase->words);
    const char *end = end_of(text, &words[array->len - 1]);

    phrase->compare = compare;
    phrase->language = wf_language_name(language);
    phrase->length = array->len;
    phrase->before = sign_before(text, text + words[0].offset);
    phrase->after = g_strndup(end, strspn(end, "]#+%"));
    for (guint i = 0; i < array->len; i++) {
        const char *start = text + words[i].offset;
        gboolean unspaced = wf_words_is_unspaced(start);

        phrase->unspaced |= unspaced;
        phrase->words[i] = (WfPhraseWord){
            .stem = words[i].stem,
            .key = key_of(compare, text, &words[i]),
            .joined = unspaced && i > 0 && end_of(text, &words[i - 1]) == start,
        };
    }
    return phrase;
}

void wf_phrase_free(WfPhrase *phrase)
{
    if (!phrase)
        return;
    g_free(phrase->before);
    g_free(phrase->after);
    g_free(phrase);
}

void wf_phrase_identify(const WfPhrase *phrase, GString *identity)
{
    g_string_append(identity, phrase->before);
    for (guint i = 0; i < phrase->length; i++)
        g_string_append_printf(identity, "%c%" G_GINT64_MODIFIER "x",
                               phrase->words[i].joined ? '-' : ' ', phrase->words[i].key);
    g_string_append(identity, phrase->after);
}

/* Lines of unspaced scripts are wrapped in the middle of words, so a line break is no gap. */
static gboolean follows_closely(const char *text, const WfWord *word)
{
    for (const char *p = end_of(text, word - 1); p < text + word->offset; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (!g_unichar_isspace(c) && c != '>' && !wf_char_is_invisible(c))
            return FALSE;
    }
    return TRUE;
}

static gboolean matches_at(const WfPhrase *phrase, const char *text, const WfWord *words)
{
    gsize before = strlen(phrase->before);

    for (guint i = 0; i < phrase->length; i++) {
        const WfPhraseWord *wanted = &phrase->words[i];

        if (words[i].stem != wanted->stem ||
            key_of(phrase->compare, text, &words[i]) != wanted->key)
            return FALSE;
        if (wanted->joined && !follows_closely(text, &words[i]))
            return FALSE;
    }
    /* "@mia" calls on a person, and is no part of "ana@mia.example". */
    if (*phrase->before == '@' && words->offset > before &&
        g_ascii_isalnum(text[words->offset - before - 1]))
        return FALSE;
    return words->offset >= before &&
           strncmp(text + words->offset - before, phrase->before, before) == 0 &&
           strncmp(end_of(text, &words[phrase->length - 1]), phrase->after,
                   strlen(phrase->after)) == 0;
}

const char *wf_phrase_find(const WfPhrase *phrase, const char *text, const GArray *words,
                           guint *next, gsize *length)
{
    for (guint i = *next; i + phrase->length <= words->len; i++) {
        const WfWord *first = &g_array_index(words, WfWord, i);

        if (first->stem == phrase->words[0].stem && matches_at(phrase, text, first)) {
            const char *start = text + first->offset - strlen(phrase->before);

            *length = end_of(text, first + phrase->length - 1) + strlen(phrase->after) - start;
            *next = i + phrase->length;
            return start;
        }
    }
    return NULL;
}
