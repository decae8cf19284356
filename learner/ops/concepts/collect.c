#include "learner/ops/concepts/collect.h"

#include "learner/core/mailbox-private.h"
#include "learner/ops/concepts/edit.h"
#include "learner/ops/concepts/pool-import.h"
#include "learner/ops/concepts/prune.h"
#include "learner/store/descriptions.h"
#include "learner/store/journal.h"

/* The results are stored after every CHUNK messages, so that an interrupted import keeps most of
 * its work. */
#define CHUNK 256

/* The record of the last collection that was asked for: when it finished, or 0 until then; the
 * messages examined; and the pictures added and skipped. */
#define COLLECTION_KEY "collection"
#define COLLECTION_TYPE "(xuuu)"

static gboolean has_any(WfTxn *txn, WfTable table)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    return wf_cursor_next(cursor, NULL, NULL);
}

static WfCollection load_collection(WfTxn *txn)
{
    WfCollection collection = {0};
    g_autoptr(GVariant) record =
        wf_txn_get_record(txn, WF_TABLE_META, wf_slice_text(COLLECTION_KEY), COLLECTION_TYPE);
    if (record)
        g_variant_get(record, COLLECTION_TYPE, &collection.finished, &collection.messages,
                      &collection.added, &collection.skipped);
    collection.finished = wf_time_clamp(collection.finished);
    collection.is_waiting = record && !collection.finished;
    return collection;
}

static void save_collection(WfTxn *txn, WfCollection collection)
{
    wf_txn_put_record(txn, WF_TABLE_META, wf_slice_text(COLLECTION_KEY),
                      g_variant_new(COLLECTION_TYPE, collection.finished, collection.messages,
                                    collection.added, collection.skipped));
}

gboolean wf_pool_last_collection(WfMailbox *mailbox, WfCollection *collection, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (txn)
        *collection = load_collection(txn);
    return txn && wf_txn_check(txn, error);
}

/* Pictures that the user removed normally stay out. But a user who has emptied the pool and then
 * asks to collect means to start afresh, so every message is examined again. */
static gboolean apply_request(G_GNUC_UNUSED WfEdit *edit, WfSnapshot *snapshot,
                              G_GNUC_UNUSED GError **error)
{
    if (!has_any(snapshot->txn, WF_TABLE_PICTURES)) {
        wf_txn_clear(snapshot->txn, WF_TABLE_DESCRIPTIONS);
        wf_txn_clear(snapshot->txn, WF_TABLE_REMOVED_PICTURES);
    }
    save_collection(snapshot->txn, (WfCollection){0});
    return TRUE;
}

gboolean wf_pool_request_collection(WfMailbox *mailbox, GError **error)
{
    return wf_edit_run(&(WfEdit){.apply = apply_request}, mailbox, NULL, error);
}

static gboolean wants_pictures(WfTxn *txn)
{
    return has_any(txn, WF_TABLE_CONCEPTS) || load_collection(txn).is_waiting;
}

gboolean wf_pool_is_in_use(WfMailbox *mailbox)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    return txn && (wants_pictures(txn) || has_any(txn, WF_TABLE_PICTURES));
}

typedef struct {
    WfEdit edit;
    GArray *unexamined;  /* WfWalkItem, of messages that have pictures */
    GArray *pictureless; /* WfId, of messages that are not yet recorded as having none */
    gboolean was_requested;
    WfPoolReport report;
} Collecting;

static void clear_collecting(Collecting *self)
{
    g_array_unref(self->unexamined);
    g_array_unref(self->pictureless);
    wf_pool_report_clear(&self->report);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collecting, clear_collecting)

static gboolean find_work(Collecting *self, WfMailbox *mailbox, const GArray *copies,
                          GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return FALSE;
    self->was_requested = load_collection(txn).is_waiting;
    guint count = wants_pictures(txn) ? copies->len : 0;
    g_autoptr(GHashTable) met = g_hash_table_new(wf_id_hash, wf_id_equal);
    for (guint i = 0; i < count; i++) {
        WfMailCopy *copy = &g_array_index(copies, WfMailCopy, i);
        if (wf_descriptions_are_collected(txn, &copy->id) || !g_hash_table_add(met, &copy->id))
            continue;
        g_autoptr(WfDigest) digest = wf_digest_get(txn, &copy->id);
        if (digest && digest->pictures->len > 0)
            g_array_append_val(self->unexamined, copy->where);
        else if (digest)
            g_array_append_val(self->pictureless, copy->id);
    }
    return wf_txn_check(txn, error);
}

static gboolean examine(Collecting *self, WfMailbox *mailbox, guint first, guint count,
                        GError **error)
{
    const WfWalkItem *items = &g_array_index(self->unexamined, WfWalkItem, first);
    for (guint i = 0; i < count; i++)
        wf_source_expect(items[i].source, &items[i].message);
    g_autoptr(WfPoolImport) import =
        wf_pool_import_of_messages(mailbox, items, count, &self->report, error);
    g_autoptr(WfTxn) txn = import ? wf_txn_begin(mailbox->store, WF_TXN_WRITE, error) : NULL;
    if (!txn)
        return FALSE;
    wf_pool_import_store(import, txn);
    return wf_journal_commit_unrecorded(txn, error);
}

static gboolean apply_finish(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const Collecting *self = (Collecting *)edit;
    WfTxn *txn = snapshot->txn;
    g_autoptr(WfDigest) blank = wf_digest_new();
    for (guint i = 0; i < self->pictureless->len; i++) {
        blank->id = g_array_index(self->pictureless, WfId, i);
        wf_descriptions_put(txn, blank);
    }
    if (self->was_requested)
        save_collection(
            txn, (WfCollection){.finished = g_get_real_time() / G_USEC_PER_SEC,
                                .messages = self->unexamined->len,
                                .added = self->report.added,
                                .skipped = self->report.skipped ? self->report.skipped->len : 0});
    guint dropped = wf_pool_prune(txn, WF_POOL_FROM_MAIL_MAX);
    return dropped + self->report.added == 0 || wf_concept_edit_retrain(snapshot, error);
}

gboolean wf_pool_follow_mail(WfMailbox *mailbox, const GArray *copies, WfProgressFunc progress,
                             guint *added, GError **error)
{
    g_auto(Collecting) self = {{.apply = apply_finish},
                               .unexamined = g_array_new(FALSE, FALSE, sizeof(WfWalkItem)),
                               .pictureless = g_array_new(FALSE, FALSE, sizeof(WfId))};
    if (!find_work(&self, mailbox, copies, error))
        return FALSE;
    guint total = self.unexamined->len;
    for (guint first = 0; first < total; first += CHUNK) {
        guint count = MIN(CHUNK, total - first);
        if (!examine(&self, mailbox, first, count, error))
            return FALSE;
        *added = self.report.added;
        if (progress)
            progress("Examining pictures", first + count, total);
    }
    return wf_edit_run(&self.edit, mailbox, NULL, error);
}
