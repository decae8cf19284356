/* What urgent-words.c reads from the file and urgent-words-find.c looks for. */
#pragma once

#include "learner/base/urgent-words.h"

/* Phrases are indexed by so many of their first bytes. */
#define WF_URGENT_INDEX_BYTES 4

/* A choice is a string of folded words, each followed by a space, or by "*" for any ending. */
typedef struct {
    const GPtrArray *choices;
    guint gap; /* how many other words may come before it */
} WfUrgentSlot;

typedef struct {
    const char *kind; /* NULL under the heading [never] */
    gboolean subject_only;
    guint half; /* 0, or 2n and 2n + 1 for the two sides of the nth "&" */
    guint length;
    WfUrgentSlot slots[];
} WfUrgentPhrase;

/* A phrase with one of the choices that it can start with. */
typedef struct {
    const char *choice;
    const WfUrgentPhrase *phrase;
} WfUrgentStart;

struct WfUrgentWords {
    GHashTable *starts; /* wf_urgent_index_key() -> GArray of WfUrgentStart */
    GPtrArray *phrases, *choices;
    GStringChunk *strings;
    guint pairs; /* how many phrases have an "&" */
};

/* Appends the word at `text` without case or accents, and with "0" for each digit of a number that
 * could be a code. Returns where the word ends, which is `text` itself if no word starts there. */
const char *wf_urgent_fold_word(const char *text, GString *folded);

static inline gpointer wf_urgent_index_key(const char *folded)
{
    guint key = 0;
    for (guint i = 0; i < WF_URGENT_INDEX_BYTES && folded[i] != ' '; i++)
        key = key << 8 | (guchar)folded[i];
    return GUINT_TO_POINTER(key);
}
