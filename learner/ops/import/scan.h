/* What an import finds in its sources. Its steps, in order, are the files of this folder: scan,
 * special, read, takeover, folders and places (which asks labels and backlog). import.c ties them
 * together. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/import.h"
#include "learner/ops/import/copies.h"

typedef struct {
    const WfSource *source;
    guint64 source_id; /* never 0 */
    const WfSourceFolder *found;
    /* With the settings applied: what they exclude counts as virtual, and "All Mail" as archive. */
    WfFolderRole role;
    GArray *messages; /* WfSourceMessage; NULL if it is not learned or cannot be listed */
    guint32 id;       /* once folders are matched; WF_ARCHIVE_PLACE for an archive */
    WfImportedFolder *report;
} WfScanFolder;

/* One stored copy of a message. */
typedef struct {
    WfScanFolder *folder;
    const WfSourceMessage *message;
    gboolean unwanted; /* it is in an archive, and too old to be read */
    gboolean identified;
    WfId id;
} WfCopy;

/* Its key in WF_TABLE_COPIES and WF_TABLE_SENT_COPIES. */
WfCopyKey wf_copy_key(const WfCopy *copy);

typedef struct {
    GArray *source_ids;           /* guint64 */
    GPtrArray *folders;           /* WfScanFolder */
    GArray *copies;               /* WfCopy, of messages that are not deleted */
    GHashTable *own_senders;      /* the filing keys of the addresses that the user sends from */
    GHashTable *read_and_deleted; /* WfId of known messages that lie, read, in the trash */
    WfImported *report;
    gboolean completed_digests; /* so the model has to learn those messages again */
} WfScan;

/* Lists the folders and their messages, but reads none. It borrows the array of WfSource. */
WfScan *wf_scan_new(const WfSettings *settings, const GPtrArray *sources);
void wf_scan_free(WfScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfScan, wf_scan_free)

/* Fails if a server has gone away, so that what the scan has found is not the whole. */
gboolean wf_scan_check(const WfScan *scan, GError **error);

/* Whether what was found in that source earlier is this scan's to judge. */
gboolean wf_scan_covers(const WfScan *scan, guint64 source_id);

/* Whether the example lay in such a source. */
gboolean wf_scan_expects(const WfScan *scan, const WfExample *example);

/* From this many missing messages on, a loss may be a disk that is not mounted. */
#define WF_SCAN_SUSPECT_LOSS 20

/* Covers also each earlier source that this scan replaces, as when a mailbox has a new path.
 * `whole` says that the scan is all of the user's mail on this server. */
void wf_scan_take_over(WfScan *scan, WfTxn *txn, const GPtrArray *examples, GHashTable *copies,
                       gboolean whole);

/* Whether the folder's mail is learned as needing no folder. Archive/2020 is such an archive, but
 * Archive/Bills holds mail that had a folder. */
gboolean wf_scan_is_plain_archive(const WfScanFolder *folder);

/* Marks all but the archives' newest copies as unwanted. */
void wf_scan_bound_archives(WfScan *scan, const WfSettings *settings);

/* Notes whom the user has lately written to, and fills in `own_senders`. */
gboolean wf_scan_read_sent(WfScan *scan, WfMailbox *mailbox, GError **error);

/* Fills in `read_and_deleted`. It opens no message. */
void wf_scan_look_into_trash(WfScan *scan, WfTxn *txn);

/* Identifies each copy, reading and storing those not seen before. */
gboolean wf_scan_read(WfScan *scan, WfMailbox *mailbox, WfProgressFunc progress, GError **error);

/* Reads every copy, known or not, into a snapshot that is only a trial. */
void wf_scan_read_all(WfScan *scan, WfSnapshot *snapshot);

/* Drops the table's record of each copy in the scan's sources that is not among `copies`. */
void wf_scan_prune_copies(const WfScan *scan, WfTxn *txn, WfTable table, const GArray *copies);

/* A new table from a message's id to a GPtrArray of its WfCopy. */
GHashTable *wf_scan_by_message(const WfScan *scan);

/* Gives each folder its id, having noticed which were renamed or deleted. `examples` is all of
 * them and `copies` is from wf_scan_by_message(). */
gboolean wf_scan_match_folders(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                               GHashTable *copies, GError **error);

/* Records where each example lies now, and labels it accordingly. */
void wf_scan_update_places(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies);
