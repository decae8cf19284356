/* What urgent-words.c reads from the file and urgent-words-find.c looks for. */
#pragma once

#include "learner/base/urgent-words.h"

/* Choices are indexed by so many of their first bytes, or of their last if they start with "*". */
#define WF_URGENT_INDEX_BYTES 4
#define WF_URGENT_INDEX_BITS 12

typedef enum {
    WF_URGENT_EXCEPTIONS, /* the phrases under [never] */
    WF_URGENT_FOR_SUBJECT,
    WF_URGENT_FOR_ANYWHERE,
    WF_URGENT_LISTS,
} WfUrgentList;

/* One of the alternatives at a place in a phrase. It is held once, however many phrases have it, so
 * that a word of a message is compared with it only once. */
typedef struct WfUrgentChoice {
    struct WfUrgentChoice *next; /* in the same bucket of the index */
    /* The first eight bytes that a match has, and which of them are known. Comparing these at once
     * rules out most choices. */
    guint64 head, head_mask;
    GSList *sets;                     /* the WfUrgentSet that have it */
    GSList *phrases[WF_URGENT_LISTS]; /* the WfUrgentPhrase that can start with it */
    /* Folded words, each followed by a space, or by "*" for any ending. A "*" at the very start
     * stands for any beginning. */
    char text[];
} WfUrgentChoice;

/* Of WfUrgentChoice. */
typedef GPtrArray WfUrgentSet;

typedef struct {
    const WfUrgentSet *set;
    guint gap; /* how many other words may come before it */
} WfUrgentSlot;

/* The numbers of the two headings that name no kind of mail. */
enum {
    WF_URGENT_NEVER,
    WF_URGENT_ANY,
    WF_URGENT_FIRST_KIND,
};

typedef struct {
    guint heading;
    /* A line with "+" makes two phrases, which have the same number. */
    guint number;
    int points; /* 0 unless it is a clue */
    gboolean subject_only;
    enum {
        WF_URGENT_WHOLE,
        WF_URGENT_LEFT, /* of an "&"; the right side has the next number */
        WF_URGENT_RIGHT,
    } side;
    guint length;
    WfUrgentSlot slots[];
} WfUrgentPhrase;

struct WfUrgentWords {
    /* Every word of a message is looked up here, and a GHashTable is too slow for that. */
    WfUrgentChoice *by_start[1 << WF_URGENT_INDEX_BITS], *by_end[1 << WF_URGENT_INDEX_BITS];
    WfUrgentChoice *lone_code; /* stands for $lone-code, and is in neither index */
    GPtrArray *headings, *sets;
    guint numbers;     /* how many the phrases have between them */
    GPtrArray *blocks; /* the memory of the choices, the phrases and their lists */
};

/* Appends the word at `text` without case or accents, and with "0" for each digit of a number that
 * could be a code. Returns where the word ends, which is `text` itself if no word starts there. */
const char *wf_urgent_fold_word(const char *text, GString *folded);

/* If the rest of the line or sentence at `text` is a code and nothing else, the number of words
 * that it is written as; otherwise 0. */
guint wf_urgent_lone_code_words(const char *text);

static inline guint wf_urgent_bucket(const char *folded)
{
    guint32 key = 0;
    for (guint i = 0; i < WF_URGENT_INDEX_BYTES && folded[i] != ' '; i++)
        key = key << 8 | (guchar)folded[i];
    /* This is Knuth's multiplicative hash. */
    return (key * 2654435761U) >> (32 - WF_URGENT_INDEX_BITS);
}
