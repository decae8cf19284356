/* What we know of each language beside its stemmer. */
#pragma once

#include <glib.h>

/* An ending that the stemmer knows only with its accents. */
typedef struct {
    const char *plain;
    const char *accented;
} WfEnding;

typedef struct {
    const char *name;  /* as libstemmer has it */
    const char *codes; /* ISO 639, between spaces */
    gboolean stemmed;
    const char *stop_words;  /* between spaces; may be NULL */
    const WfEnding *endings; /* may be NULL */
} WfVocabulary;

/* All of them. The one after the last has no name. */
const WfVocabulary *wf_vocabularies(void);

/* By name, code or locale, in any case. An unknown one is WF_ERROR_USAGE. */
const WfVocabulary *wf_vocabulary_find(const char *name, GError **error);

/* A new list of the language's stop words and those of all mail. */
GStrv wf_vocabulary_stop_words(const WfVocabulary *vocabulary);

/* A copy of a word that has no accents, with those put back that the stemmer needs. */
char *wf_vocabulary_accent_ending(const WfVocabulary *vocabulary, const char *plain);
