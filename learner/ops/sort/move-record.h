/* What one action did to the mail, and how that is written down. */
#pragma once

#include "learner/source.h"
#include "learner/store/examples.h"

#define WF_INSTRUCTIONS_TYPE "(a(ayaay)ayb)"

/* The time of a message that a record of release 0.1 names. */
#define WF_TIME_UNKNOWN G_MININT64

typedef struct {
    WfId id;
    char *from, *to; /* the folders' paths */
    char *path;      /* the message's own, before the move */
    guint8 key[16];  /* likewise */
    gint64 modified;

    guint32 folder, old_folder; /* the store's ids of `to` and `from`, or WF_NO_FOLDER */
    WfBasis basis;              /* WF_BASIS_FILED if the choice was ours, and else the user's */

    /* For a choice of ours, the verdict. It stands in for the one that the message was delivered
     * with until it is undone. */
    double confidence;
    char *reason; /* may be NULL; while undoing, it is the reason that comes back */
    WfStatus delivered_status;
    guint32 delivered_folder;
    double delivered_confidence;
} WfMoveEntry;

typedef struct {
    gint64 time; /* tells it from any other */
    char *source;
    char *description;  /* for `history`; NULL for a sort, which is described by its count */
    GPtrArray *created; /* the paths of folders */
    GArray *entries;    /* WfMoveEntry */

    GVariant *instructions; /* see instructions.h; may be NULL, and is only in the open log */

    gboolean unasked; /* `watch` or the timer made these moves, so they are not in the history */

    gboolean undoing; /* the messages are going back */
    gboolean settled; /* all of them are known to have moved */
} WfMoveRecord;

WfMoveRecord *wf_move_record_new(const char *source);
void wf_move_record_free(WfMoveRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMoveRecord, wf_move_record_free)

/* Adds an entry that has what the move tells, and returns it for the rest to be filled in. */
WfMoveEntry *wf_move_record_add(WfMoveRecord *record, const WfId *id, const WfSourceMove *move);

/* Keeps only the entries whose place in `keep` is TRUE. */
void wf_move_record_filter(WfMoveRecord *record, const gboolean *keep);

/* Reasons quote a message's words, which must be free to expire. So a record that goes into the
 * history is written without them. */
GBytes *wf_move_record_encode(const WfMoveRecord *record, gboolean with_reasons);

/* Both also read what release 0.1 wrote: the first in the store, the second in the open log. */
WfMoveRecord *wf_move_record_decode(GBytes *bytes);
WfMoveRecord *wf_move_record_decode_open(GBytes *bytes);
