/* What a store holds. A table is the range of keys that start with its letter, so the letters are
 * part of the format. */
#pragma once

#include <glib.h>

#define WF_STORE_FORMAT 2

typedef enum {
    /* What the user gave, in capitals. `dump` prints it and `undo` puts it back. */
    WF_TABLE_LIFTED = 'B',           /* id of a habit or block */
    WF_TABLE_CONCEPTS = 'C',         /* name */
    WF_TABLE_DIGESTS = 'D',          /* message id */
    WF_TABLE_EXAMPLES = 'E',         /* message id */
    WF_TABLE_FOLDERS = 'F',          /* folder id */
    WF_TABLE_GROUPS = 'G',           /* position */
    WF_TABLE_FINGERPRINTS = 'H',     /* message id */
    WF_TABLE_KEYWORDS = 'K',         /* position */
    WF_TABLE_THUMBNAILS = 'N',       /* picture id */
    WF_TABLE_OPTIONS = 'O',          /* name */
    WF_TABLE_PICTURES = 'P',         /* picture id */
    WF_TABLE_RULES = 'R',            /* position */
    WF_TABLE_SORTED = 'S',           /* the files that `sort` last moved; not dumped */
    WF_TABLE_REMOVED_PICTURES = 'U', /* picture id */
    WF_TABLE_CORRESPONDENTS = 'W',   /* filing key of the address */
    WF_TABLE_FORGOTTEN = 'X',        /* message id */

    /* Derived data has lower-case letters. A replay empties these tables and fills them again. They
     * sort last, with the model's own table, which exists from the start, first among them. That
     * lets LMDB append their keys, and it fills pages completely only when it appends. Otherwise
     * the weights would take three times as many pages, all of which judging a message maps. */
    WF_TABLE_MODEL = 'a',           /* name */
    WF_TABLE_CORRECTIONS = 'b',     /* key of a keyword, under bayes */
    WF_TABLE_FEATURES = 'f',        /* feature key */
    WF_TABLE_LESSON_OF = 'i',       /* message id */
    WF_TABLE_KEYWORD_RECORDS = 'k', /* hash of its folder and term */
    WF_TABLE_LESSONS = 'l',         /* number, newest first */
    WF_TABLE_SENDERS = 's',         /* hash of a domain, a name or a spelling */
    WF_TABLE_FILING_HISTORY = 't',  /* key of a sender, list or thread */

    /* Book-keeping, in digits and signs: neither dumped nor undone. */
    WF_TABLE_META = '0',           /* name */
    WF_TABLE_COPIES = '1',         /* source, then a stored copy's key */
    WF_TABLE_JOURNAL = '2',        /* number, newest first */
    WF_TABLE_GIVEN_BEFORE = '3',   /* the same number */
    WF_TABLE_DERIVED_BEFORE = '4', /* the same number */
    WF_TABLE_MESSAGE_IDS = '5',    /* hash of a digest's Message-ID, then its message id */
    WF_TABLE_DESCRIPTIONS = '6',   /* message id */
    WF_TABLE_SENT_COPIES = '7',    /* as in WF_TABLE_COPIES */
    WF_TABLE_CONCEPT_MODELS = '8', /* name; image/models.h keeps them in step */
    WF_TABLE_SHEETS = '9',         /* a concept's name */
    WF_TABLE_HANDLING = '#',       /* message id */
} WfTable;

static inline gboolean wf_table_is_given(int table)
{
    return g_ascii_isupper(table);
}

static inline gboolean wf_table_is_derived(int table)
{
    return g_ascii_islower(table);
}
