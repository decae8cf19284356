/* From text to words. */
#pragma once

#include "learner/base/hash.h"

/* A stemmer, its stop words, and a cache of bounded size for words that it has met. Only one thread
 * may use it at a time. */
typedef struct WfLanguage WfLanguage;

/* `name` is one of libstemmer's ("english", "de"), "polish" (stop words only) or "none". An unknown
 * one is WF_ERROR_USAGE. */
WfLanguage *wf_language_new(const char *name, GError **error);
void wf_language_free(WfLanguage *language);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfLanguage, wf_language_free)

/* The full name in lower case, however it was asked for. The string is static. */
const char *wf_language_name(const WfLanguage *language);

/* Some of the languages whose function words we know, with a bit for each. */
typedef guint32 WfLanguageSet;
#define WF_ALL_LANGUAGES G_MAXUINT32

/* Whether the word at `text` is too common to be given as a reason or suggested as a keyword: in
 * `language`, or in one of `others`. "Car" is common in French, but telling in English mail. */
gboolean wf_word_is_common(WfLanguage *language, WfLanguageSet others, const char *text,
                           gsize length);

typedef struct {
    guint64 stem;   /* hash of the stem, without case or accents */
    guint64 form;   /* hash of the word itself, without case but with its accents */
    guint32 offset; /* where the text spells it, in bytes */
    guint16 length;
    guint8 stop;   /* too common or too short to tell anything; kept so that phrases match */
    guint8 quoted; /* on a line that starts with ">" */
} WfWord;

/* A new array of every WfWord in valid UTF-8 `text`, in order. Scripts written without spaces give
 * overlapping pairs of characters. */
GArray *wf_words_split(WfLanguage *language, const char *text);

/* The same, but such scripts give single characters. Terms in them are matched against these. */
GArray *wf_words_split_letters(WfLanguage *language, const char *text);

/* Whether the character at `text` is of such a script. */
gboolean wf_words_is_unspaced(const char *text);
