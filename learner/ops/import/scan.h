/* What an import finds in its sources. Its steps, in order, are the files of this folder: scan,
 * read, folders, places (which asks labels), and import to tie them together. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/import.h"
#include "learner/source.h"

typedef struct {
    const WfSource *source;
    guint64 source_id; /* never 0 */
    const WfSourceFolder *found;
    /* With the settings applied: what they exclude counts as virtual, and "All Mail" as archive. */
    WfFolderRole role;
    GArray *messages; /* WfSourceMessage; NULL if it is not learned or cannot be listed */
    guint32 id;       /* once folders are matched; WF_NO_FOLDER if it is not learned */
    WfImportedFolder *report;
} WfScanFolder;

/* One stored copy of a message. */
typedef struct {
    WfScanFolder *folder;
    const WfSourceMessage *message;
    gboolean identified;
    WfId id;
} WfCopy;

typedef struct {
    GArray *source_ids; /* guint64 */
    GPtrArray *folders; /* WfScanFolder */
    GArray *copies;     /* WfCopy, of messages that are not deleted */
    WfImported *report;
} WfScan;

/* Lists the folders and their messages, but reads none. It borrows the array of WfSource. */
WfScan *wf_scan_new(const WfSettings *settings, const GPtrArray *sources);
void wf_scan_free(WfScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfScan, wf_scan_free)

/* Whether what was found in that source earlier is this scan's to judge. */
gboolean wf_scan_covers(const WfScan *scan, guint64 source_id);

/* Covers also each earlier source whose mail is mostly in this scan: it is the same mailbox. */
void wf_scan_take_over(WfScan *scan, const GPtrArray *examples, GHashTable *copies);

/* Identifies each copy, reading and storing those not seen before. */
gboolean wf_scan_read(WfScan *scan, WfMailbox *mailbox, WfProgressFunc progress, GError **error);

/* Reads every copy, known or not, into a snapshot that is only a trial. */
void wf_scan_read_all(WfScan *scan, WfSnapshot *snapshot);

/* Drops the record of copies that are no longer there. */
void wf_scan_prune_copies(const WfScan *scan, WfTxn *txn);

/* A new table from a message's id to a GPtrArray of its WfCopy. */
GHashTable *wf_scan_by_message(const WfScan *scan);

/* Gives each folder its id, having noticed which were renamed or deleted. `examples` is all of
 * them and `copies` is from wf_scan_by_message(). */
gboolean wf_scan_match_folders(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                               GHashTable *copies, GError **error);

/* Records where each example lies now, and labels it accordingly. */
void wf_scan_update_places(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies);
