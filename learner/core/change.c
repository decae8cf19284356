#include "learner/core/change.h"

#include "learner/core/training.h"
#include "learner/store/journal.h"

#define LEARNED_KEY "learned"
#define LEARNED_TYPE "(xs)"

static gboolean settle(WfSnapshot *snapshot, GError **error)
{
    if (!wf_training_catch_up(snapshot, error))
        return FALSE;
    wf_folders_save(snapshot->folders, snapshot->txn);
    wf_model_save(snapshot->model);
    /* The model is freed now, because it is large and LMDB is about to need as much memory
     * again. */
    g_clear_pointer(&snapshot->model, wf_model_free);
    return TRUE;
}

gboolean wf_change_commit(WfSnapshot *snapshot, const char *description, const WfId *message,
                          GError **error)
{
    return settle(snapshot, error) && wf_journal_commit(snapshot->txn, description, message, error);
}

gboolean wf_change_commit_unrecorded(WfSnapshot *snapshot, GError **error)
{
    return settle(snapshot, error) && wf_journal_commit_unrecorded(snapshot->txn, error);
}

void wf_change_note_origin(WfSnapshot *snapshot, const char *origin)
{
    if (snapshot->relabelled->len > 0)
        wf_txn_put_record(snapshot->txn, WF_TABLE_META, wf_slice_text(LEARNED_KEY),
                          g_variant_new(LEARNED_TYPE, g_get_real_time() / G_USEC_PER_SEC, origin));
}

char *wf_change_last_origin(WfTxn *txn, gint64 *time)
{
    g_autoptr(GVariant) record =
        wf_txn_get_record(txn, WF_TABLE_META, wf_slice_text(LEARNED_KEY), LEARNED_TYPE);
    char *origin = NULL;
    if (record)
        g_variant_get(record, LEARNED_TYPE, time, &origin);
    return origin;
}
