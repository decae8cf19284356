/* One word or several in a row, and where a text has them. Private to this folder. */
#pragma once

#include "learner/text/words.h"

typedef enum {
    WF_COMPARE_STEM,
    WF_COMPARE_NAME, /* no other endings, but any accents */
    WF_COMPARE_FORM,
} WfCompare;

typedef struct {
    guint64 stem;
    guint64 key;     /* the hash that the phrase compares by */
    gboolean joined; /* an unspaced letter right after another */
} WfPhraseWord;

typedef struct {
    WfCompare compare;
    const char *language; /* the name of the one that its stems are in */
    gboolean unspaced;    /* it has letters of a script without spaces */
    char *before;         /* signs that belong to it, as in "$100" */
    char *after;          /* and in "c++" */
    guint length;
    WfPhraseWord words[];
} WfPhrase;

/* NULL if `text` has no words. */
WfPhrase *wf_phrase_new(const char *text, WfLanguage *language, WfCompare compare);
void wf_phrase_free(WfPhrase *phrase);

/* Appends a text that is equal for two phrases exactly if they match the same words. */
void wf_phrase_identify(const WfPhrase *phrase, GString *identity);

/* The start of the next match in `text` from word `*next` on, or NULL. Sets `length` and moves
 * `next` past it. For an unspaced phrase, `words` must come from wf_words_split_letters(). */
const char *wf_phrase_find(const WfPhrase *phrase, const char *text, const GArray *words,
                           guint *next, gsize *length);
