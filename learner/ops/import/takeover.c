/* Deciding which earlier sources an import replaces. A mailbox that has moved to a new path would
 * otherwise seem to lie at the old one for ever, with all that has been deleted since. */
#include "learner/ops/import/scan.h"

#define SOURCE_KEY_PREFIX "source "
#define SOURCE_TYPE "(xay)"

/* A source that nobody has imported for this long has been given up. */
#define ABANDONED_SECONDS (30 * WF_DAY_SECONDS)

/* A source whose path is gone is replaced by one that has one in so many of its messages. */
#define VANISHED_OVERLAP_ONE_IN 4

/* How much of the mail of an earlier source, or of a restored folder, this scan has found. */
typedef struct {
    guint messages, found;
} Overlap;

static char *record_key(guint64 source_id)
{
    return g_strdup_printf(SOURCE_KEY_PREFIX "%016" G_GINT64_MODIFIER "x", source_id);
}

/* It notes only the day, so that an import that finds nothing new usually writes nothing. */
static void remember_sources(const WfScan *scan, WfTxn *txn, gint64 now)
{
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *folder = g_ptr_array_index(scan->folders, i);
        g_autofree char *key = record_key(folder->source_id);
        wf_txn_put_record(
            txn, WF_TABLE_META, wf_slice_text(key),
            g_variant_new("(x^ay)", now - now % WF_DAY_SECONDS, wf_source_path(folder->source)));
    }
}

static gboolean is_replaced(WfTxn *txn, const char *key, const Overlap *overlap, gboolean whole,
                            gint64 now)
{
    gboolean mostly_here = 2 * overlap->found > overlap->messages;
    g_autoptr(GVariant) record =
        wf_txn_get_record(txn, WF_TABLE_META, wf_slice_text(key), SOURCE_TYPE);
    if (!record)
        return mostly_here;
    gint64 imported;
    const char *path;
    g_variant_get(record, "(x^&ay)", &imported, &path);
    if (g_path_is_absolute(path) && !g_file_test(path, G_FILE_TEST_EXISTS))
        return overlap->found * VANISHED_OVERLAP_ONE_IN >= overlap->messages;
    /* Both places still exist, so one may be a backup of the other. Importing a backup must not
     * make the newer mail seem deleted, so the earlier source has to be out of use. */
    return mostly_here && (whole || imported < now - ABANDONED_SECONDS);
}

static void count(GHashTable *overlaps, guint64 key, gboolean found)
{
    Overlap *overlap = g_hash_table_lookup(overlaps, &key);
    if (!overlap) {
        overlap = g_new0(Overlap, 1);
        g_hash_table_insert(overlaps, g_memdup2(&key, sizeof key), overlap);
    }
    overlap->messages++;
    overlap->found += found;
}

/* A dump of format 1 does not say which source a place was in. An import takes such a place for its
 * own if it finds any of that folder's mail, and leaves the other folders to their own import. */
static void claim_restored(const WfScan *scan, WfTxn *txn, const GPtrArray *examples,
                           GHashTable *by_folder, gboolean whole)
{
    for (guint i = 0; i < examples->len; i++) {
        WfExample *example = g_ptr_array_index(examples, i);
        for (guint k = 0; k < example->places->len; k++) {
            WfPlace *place = &g_array_index(example->places, WfPlace, k);
            guint64 folder = place->folder;
            if (place->source == 0 &&
                (whole || ((Overlap *)g_hash_table_lookup(by_folder, &folder))->found > 0)) {
                place->source = g_array_index(scan->source_ids, guint64, 0);
                wf_example_put(txn, example);
            }
        }
    }
}

void wf_scan_take_over(WfScan *scan, WfTxn *txn, const GPtrArray *examples, GHashTable *copies,
                       gboolean whole)
{
    g_autoptr(GHashTable) by_source =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_autoptr(GHashTable) by_folder =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        for (guint k = 0; k < example->places->len; k++) {
            const WfPlace *place = &g_array_index(example->places, WfPlace, k);
            if (!wf_scan_covers(scan, place->source))
                count(place->source ? by_source : by_folder,
                      place->source ? place->source : place->folder,
                      g_hash_table_contains(copies, &example->id));
        }
    }
    claim_restored(scan, txn, examples, by_folder, whole);

    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    GHashTableIter iter;
    void *source_id;
    void *overlap;
    g_hash_table_iter_init(&iter, by_source);
    while (g_hash_table_iter_next(&iter, &source_id, &overlap)) {
        g_autofree char *key = record_key(*(guint64 *)source_id);
        if (!is_replaced(txn, key, overlap, whole, now))
            continue;
        g_array_append_vals(scan->source_ids, source_id, 1);
        wf_txn_delete(txn, WF_TABLE_META, wf_slice_text(key));
    }
    remember_sources(scan, txn, now);
}

gboolean wf_scan_expects(const WfScan *scan, const WfExample *example)
{
    for (guint i = 0; i < example->places->len; i++)
        if (wf_scan_covers(scan, g_array_index(example->places, WfPlace, i).source))
            return TRUE;
    return FALSE;
}
