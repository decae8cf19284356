#include "learner/text/language.h"

#include <libstemmer.h>
#include <string.h>

#include "learner/base/fold.h"
#include "learner/base/vocabulary.h"
#include "learner/error.h"
#include "learner/text/common-words.h"
#include "learner/text/detect.h"

enum {
    MEMORY_BITS = 14,         /* 16,384 words, in 1 MiB */
    MEMORY_SPELLING_MAX = 46, /* fills a cache line */
    WORD_CHARS_MAX = 36,      /* longer runs are encoded data, not language */
    FOLD_BYTES_MAX = 256,     /* normalising is quadratic in a run of marks */
};

/* A cache entry for one word. It holds the whole spelling and not only a hash, so that a sender
 * cannot use a collision to change how the words of other mail are read. */
typedef struct {
    guint64 stem;
    guint64 form;
    guint8 stop;
    guint8 length;
    char spelling[MEMORY_SPELLING_MAX];
} Remembered;

struct WfLanguage {
    const WfVocabulary *vocabulary;
    struct sb_stemmer *stemmer; /* NULL if the language has none */
    GStrv stop_words;
    GHashTable *stop_set; /* of the strings in stop_words */
    Remembered *memory;
    GHashTable *others; /* WfVocabulary -> WfLanguage, for those that messages have been in */
};

WfLanguage *wf_language_new(const char *name, GError **error)
{
    const WfVocabulary *vocabulary = wf_vocabulary_find(name, error);
    struct sb_stemmer *stemmer = NULL;

    if (!vocabulary)
        return NULL;
    if (vocabulary->stemmed) {
        stemmer = sb_stemmer_new(vocabulary->name, "UTF_8");
        if (!stemmer) {
            wf_fail(error, WF_ERROR_USAGE, "the installed libstemmer does not know %s",
                    vocabulary->name);
            return NULL;
        }
    }

    WfLanguage *language = g_new0(WfLanguage, 1);
    language->vocabulary = vocabulary;
    language->stemmer = stemmer;
    language->stop_words = wf_vocabulary_stop_words(vocabulary);
    language->stop_set = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = language->stop_words; *word; word++)
        g_hash_table_add(language->stop_set, *word);
    language->memory = g_new0(Remembered, 1 << MEMORY_BITS);
    language->others = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)wf_language_free);
    return language;
}

void wf_language_free(WfLanguage *language)
{
    if (!language)
        return;
    sb_stemmer_delete(language->stemmer);
    g_hash_table_unref(language->stop_set);
    g_strfreev(language->stop_words);
    g_hash_table_unref(language->others);
    g_free(language->memory);
    g_free(language);
}

const char *wf_language_name(const WfLanguage *language)
{
    return language->vocabulary->name;
}

WfLanguage *wf_language_of_message(WfLanguage *language, const GArray *subject, const GArray *body)
{
    if (!language->vocabulary->stemmed && !language->vocabulary->stop_words)
        return language;

    const WfVocabulary *found = wf_detect_language(language->vocabulary, subject, body);
    if (found->stop_words == language->vocabulary->stop_words)
        return language;
    if (!g_hash_table_contains(language->others, found))
        g_hash_table_insert(language->others, (gpointer)found, wf_language_new(found->name, NULL));

    WfLanguage *other = g_hash_table_lookup(language->others, found);
    return other ? other : language;
}

static gboolean is_alphanumeric_ascii(const char *text, gsize length)
{
    while (length > 0 && g_ascii_isalnum(text[length - 1]))
        length--;
    return length == 0;
}

/* The word in lower case and without apostrophes, so that it does not matter which kind of
 * apostrophe was typed, if any. */
static char *form_of(const char *spelling, gsize length)
{
    if (is_alphanumeric_ascii(spelling, length))
        return g_ascii_strdown(spelling, (gssize)length);

    g_autoptr(GString) letters = g_string_sized_new(length);

    for (const char *p = spelling; p < spelling + length; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);

        if (!wf_char_is_apostrophe(c))
            g_string_append_unichar(letters, c);
    }
    return wf_fold_case(letters->str, -1);
}

static guint64 hash_plain(const char *text, gsize length)
{
    if (is_alphanumeric_ascii(text, length))
        return wf_hash(0, text, length);

    g_autofree char *copy = g_strndup(text, length);
    g_autofree char *plain = wf_fold_accents(copy);

    return wf_hash_text(0, plain);
}

guint64 wf_hash_unaccented(const char *text, const WfWord *word)
{
    if (word->length > FOLD_BYTES_MAX)
        return word->form;

    g_autofree char *form = form_of(text + word->offset, word->length);
    return hash_plain(form, strlen(form));
}

/* The stemmer is given the word without its typed accents, so a word has the same stem whether or
 * not they were typed. */
static guint64 hash_stem(WfLanguage *language, const char *form)
{
    if (!language->stemmer)
        return hash_plain(form, strlen(form));

    g_autofree char *plain = wf_fold_accents(form);
    g_autofree char *word = wf_vocabulary_accent_ending(language->vocabulary, plain);
    const sb_symbol *stem =
        sb_stemmer_stem(language->stemmer, (const sb_symbol *)word, (int)strlen(word));

    if (!stem)
        g_error("out of memory in libstemmer");
    return hash_plain((const char *)stem, sb_stemmer_length(language->stemmer));
}

static gboolean is_stop_word(const WfLanguage *language, const char *form)
{
    glong chars = g_utf8_strlen(form, -1);

    if (chars == 1) /* One Chinese character can be a whole noun. */
        return g_unichar_get_script(g_utf8_get_char(form)) != G_UNICODE_SCRIPT_HAN;
    return chars > WORD_CHARS_MAX || g_hash_table_contains(language->stop_set, form);
}

gboolean wf_language_may_stop(WfLanguage *language, const char *text, const WfWord *word)
{
    /* With an ending, a long word may become too long, and without one a word may be one letter. */
    if (word->stop || word->length > WORD_CHARS_MAX / 2)
        return TRUE;
    g_autofree char *form = form_of(text + word->offset, word->length);
    g_autofree char *letter = g_utf8_substring(form, 0, 1);
    gboolean found = hash_stem(language, letter) == word->stem;

    for (char **stop = language->stop_words; !found && *stop; stop++)
        found = hash_stem(language, *stop) == word->stem;
    return found;
}

gboolean wf_word_is_common(WfLanguage *language, WfLanguageSet others, const char *text,
                           gsize length)
{
    if (length > FOLD_BYTES_MAX)
        return FALSE;

    g_autofree char *form = form_of(text, length);
    WfLanguageSet languages = others | wf_language_set_of(language->vocabulary->name);
    if (wf_is_function_word(languages, wf_hash_text(0, form)) ||
        wf_is_everyday_word(languages, form))
        return TRUE;

    /* The English list has each word once, so that "reading" has to be looked up as "read". */
    const sb_symbol *stem =
        language->stemmer && g_str_equal(language->vocabulary->name, "english")
            ? sb_stemmer_stem(language->stemmer, (const sb_symbol *)form, (int)strlen(form))
            : NULL;
    g_autofree char *base =
        stem ? g_strndup((const char *)stem, sb_stemmer_length(language->stemmer)) : NULL;
    return base && wf_is_everyday_word(wf_language_set_of("english"), base);
}

static void work_out(WfLanguage *language, const char *spelling, WfWord *word)
{
    if (word->length > FOLD_BYTES_MAX) {
        word->stem = word->form = wf_hash(0, spelling, word->length);
        word->stop = TRUE;
        return;
    }

    g_autofree char *form = form_of(spelling, word->length);
    word->form = wf_hash_text(0, form);
    word->stem = hash_stem(language, form);
    word->stop = is_stop_word(language, form);
}

void wf_language_look_up(WfLanguage *language, const char *spelling, guint64 key, WfWord *word)
{
    Remembered *slot = &language->memory[key >> (64 - MEMORY_BITS)];

    if (slot->length == word->length && memcmp(slot->spelling, spelling, word->length) == 0) {
        word->stem = slot->stem;
        word->form = slot->form;
        word->stop = slot->stop;
        return;
    }
    work_out(language, spelling, word);
    if (word->length <= MEMORY_SPELLING_MAX) {
        *slot = (Remembered){word->stem, word->form, word->stop, (guint8)word->length, ""};
        memcpy(slot->spelling, spelling, word->length);
    }
}
