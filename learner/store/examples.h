/* What is kept of each message: its digest and, beside it, where it lies and where it belongs. */
#pragma once

#include "learner/digest.h"
#include "learner/store/folders.h"

/* How a label came about, weakest first. */
typedef enum {
    WF_BASIS_NONE,      /* unsorted */
    WF_BASIS_GUESSED,   /* co-training's guess */
    WF_BASIS_FILED,     /* we filed it and the user left it; see `accepted` */
    WF_BASIS_LYING,     /* it was found there */
    WF_BASIS_MOVED,     /* the user moved it there */
    WF_BASIS_TAUGHT,    /* the user said so, of many messages at once */
    WF_BASIS_CORRECTED, /* the user said so, of this one */
} WfBasis;

typedef struct {
    guint32 folder;
    WfBasis basis;
    gint64 acted;       /* for a move or a correction, when, in microseconds; 0 if in bulk */
    guint32 taken_from; /* for one that chose the inbox, the folder that it rejected; see also
                         * wf_example_move_is_deduced() */
} WfLabel;

#define WF_NO_LABEL ((WfLabel){WF_NO_FOLDER, WF_BASIS_NONE, 0, WF_NO_FOLDER})

/* Whether the user picked this very message, which is what habits grow from. */
static inline gboolean wf_basis_is_deliberate(WfBasis basis)
{
    return basis == WF_BASIS_MOVED || basis == WF_BASIS_CORRECTED;
}

/* "unsorted", "guessed", "filed", "lying", "moved", "taught" or "corrected". */
const char *wf_basis_name(WfBasis basis);

/* Stands in for the source when a message is in a folder that no import has seen yet. The ids of
 * real sources are odd, so it cannot be one of them. */
#define WF_SOURCE_UNSEEN 2

/* The folder of a place in an archive, which is none of the mailbox's folders. */
#define WF_ARCHIVE_PLACE WF_NO_FOLDER

typedef struct {
    guint64 source; /* 0 if it was restored from a dump that does not say */
    guint32 folder;
} WfPlace;

static inline gboolean wf_places_hold(const GArray *places, guint32 folder)
{
    for (guint i = 0; i < places->len; i++)
        if (g_array_index(places, WfPlace, i).folder == folder)
            return TRUE;
    return FALSE;
}

/* Whether the user had read a message when it was last seen. */
typedef enum {
    WF_READING_UNKNOWN,
    WF_READING_UNREAD,
    WF_READING_READ,
} WfReading;

typedef struct {
    WfId id;
    gint64 arrived;
    WfLabel label;
    GArray *places;    /* WfPlace */
    guint32 copied_to; /* the folder of a place that was added to the others, or WF_NO_FOLDER */
    WfReading reading;
    gboolean accepted; /* the user read it in the folder that we filed it in, and left it there */
    gint64 left;       /* when it was found to have left the mailbox, else 0 */
    gboolean expired;  /* only its sender, its list and its fingerprint remain */

    WfStatus delivered_status;
    guint32 delivered_folder;
    double delivered_confidence;
} WfExample;

WfExample *wf_example_new(const WfId *id);
void wf_example_free(WfExample *example);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfExample, wf_example_free)

/* Whether the move is only deduced from where the message was first found, which is not where our
 * headers sent it. A filter of the user's may have done that, so we do not say who did. Such a
 * move has the time of arrival or, where a later time is known, is marked as taken from the inbox.
 */
static inline gboolean wf_example_move_is_deduced(const WfExample *example)
{
    const WfLabel *label = &example->label;
    return label->basis == WF_BASIS_MOVED &&
           (label->acted == example->arrived * G_USEC_PER_SEC ||
            (label->folder != WF_INBOX_ID && label->taken_from == WF_INBOX_ID));
}

/* Whether it was delivered with a verdict, and any folder in that is one that we know. */
static inline gboolean wf_example_has_verdict(const WfExample *example)
{
    return example->delivered_status == WF_STATUS_INBOX ||
           (example->delivered_status != WF_STATUS_NONE &&
            example->delivered_folder != WF_NO_FOLDER);
}

/* Whether it lies in an archive and nowhere else. */
static inline gboolean wf_example_is_archived(const WfExample *example)
{
    for (guint i = 0; i < example->places->len; i++)
        if (g_array_index(example->places, WfPlace, i).folder != WF_ARCHIVE_PLACE)
            return FALSE;
    return example->places->len > 0;
}

/* For a move that we know of already, so that the next import does not find it again. The message
 * counts as read until an import finds otherwise, so filing read mail does not make it `accepted`.
 */
void wf_example_place(WfExample *example, const WfFolder *folder);

/* Each getter gives NULL for a message that is not kept. */
WfExample *wf_example_get(WfTxn *txn, const WfId *id);
void wf_example_put(WfTxn *txn, const WfExample *example);
WfExample *wf_example_decode(const WfId *id, WfSlice value);

/* The next, in order of id, from a cursor on WF_TABLE_EXAMPLES; NULL at the end. */
WfExample *wf_example_next(WfTxn *txn, WfCursor *cursor);

/* A new array of every WfExample, in order of arrival. */
GPtrArray *wf_examples_load(WfTxn *txn);

/* For g_ptr_array_sort(): by arrival, then by id. */
int wf_example_compare(const void *a, const void *b);

WfDigest *wf_digest_get(WfTxn *txn, const WfId *id);
void wf_digest_put(WfTxn *txn, const WfDigest *digest);

/* Removes all its records. */
void wf_example_delete(WfTxn *txn, const WfId *id);

/* Keeps only the sender and the list of the example's digest. */
void wf_example_expire(WfTxn *txn, WfExample *example);

gboolean wf_message_is_forgotten(WfTxn *txn, const WfId *id);
void wf_message_set_forgotten(WfTxn *txn, const WfId *id, gboolean forgotten);
