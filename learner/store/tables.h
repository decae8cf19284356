/* What a store holds. A table is the range of keys that start with its letter, so the letters are
 * part of the format. */
#pragma once

#include <glib.h>

#define WF_STORE_FORMAT 1

typedef enum {
    /* What the user gave. `dump` prints it and `undo` puts it back. */
    WF_TABLE_CONCEPTS = 'c',   /* name */
    WF_TABLE_DIGESTS = 'd',    /* message id */
    WF_TABLE_EXAMPLES = 'e',   /* message id */
    WF_TABLE_FOLDERS = 'f',    /* folder id */
    WF_TABLE_GROUPS = 'g',     /* position */
    WF_TABLE_KEYWORDS = 'k',   /* position */
    WF_TABLE_THUMBNAILS = 'n', /* picture id */
    WF_TABLE_OPTIONS = 'o',    /* name */
    WF_TABLE_PICTURES = 'p',   /* picture id */
    WF_TABLE_RULES = 'r',      /* position */
    WF_TABLE_SORTED = 's',     /* the files that `sort` last moved; not dumped */
    WF_TABLE_FORGOTTEN = 'x',  /* message id */

    /* Derived, in capitals: a replay empties them all and makes them again. */
    WF_TABLE_CORRECTIONS = 'B',     /* key of a keyword, under bayes */
    WF_TABLE_FEATURES = 'F',        /* feature key */
    WF_TABLE_LESSON_OF = 'I',       /* message id */
    WF_TABLE_KEYWORD_RECORDS = 'K', /* hash of its folder and term */
    WF_TABLE_LESSONS = 'L',         /* number, newest first */
    WF_TABLE_MODEL = 'M',           /* name */
    WF_TABLE_TRAILS = 'T',          /* key of a sender, list or thread */

    /* Book-keeping, in digits: neither dumped nor undone. */
    WF_TABLE_META = '0',           /* name */
    WF_TABLE_COPIES = '1',         /* source, then a stored copy's key */
    WF_TABLE_JOURNAL = '2',        /* number, newest first */
    WF_TABLE_GIVEN_BEFORE = '3',   /* the same number */
    WF_TABLE_DERIVED_BEFORE = '4', /* the same number */
    WF_TABLE_MESSAGE_IDS = '5',    /* hash of a digest's Message-ID, then its message id */
    WF_TABLE_CONCEPT_MODELS = '8', /* name; pictures/models.h keeps them in step */
    WF_TABLE_SHEETS = '9',         /* a concept's name */
} WfTable;

static inline gboolean wf_table_is_given(int table)
{
    return g_ascii_islower(table);
}

static inline gboolean wf_table_is_derived(int table)
{
    return g_ascii_isupper(table);
}
