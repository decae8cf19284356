#include "learner/ops/concepts/attempt.h"

#include "learner/core/mailbox-private.h"
#include "learner/image/models.h"

void wf_shift_clear(WfShift *shift)
{
    g_clear_pointer(&shift->gained, g_ptr_array_unref);
    g_clear_pointer(&shift->lost, g_ptr_array_unref);
}

static GHashTable *find_matching(WfTxn *txn, const char *name)
{
    GHashTable *matching = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    g_autoptr(WfTeaching) teaching = wf_teaching_get(txn, name);
    g_autofree WfConcept *model = teaching ? wf_models_get(txn, name) : NULL;
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    for (guint i = 0; model && i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        WfDescriptor picture;
        if (wf_picture_descriptor(txn, id, &picture) &&
            wf_teaching_matches(teaching, wf_concept_score(model, &picture)))
            g_hash_table_add(matching, g_memdup2(id, sizeof *id));
    }
    return matching;
}

WfAttempt *wf_attempt_begin(WfMailbox *mailbox, const char *name, WfShift *shift, GError **error)
{
    g_autoptr(WfAttempt) attempt = g_new(WfAttempt, 1);
    *attempt = (WfAttempt){.shift = shift, .name = wf_concept_name_clean(name, error)};
    if (attempt->name)
        attempt->txn = wf_txn_begin(mailbox->store, shift ? WF_TXN_READ : WF_TXN_WRITE, error);
    if (!attempt->txn)
        return NULL;
    attempt->matched = shift ? find_matching(attempt->txn, attempt->name) : NULL;
    return g_steal_pointer(&attempt);
}

static void compare(const WfAttempt *attempt)
{
    g_autoptr(GHashTable) matching = find_matching(attempt->txn, attempt->name);
    g_autoptr(GArray) ids = wf_table_ids(attempt->txn, WF_TABLE_PICTURES);
    WfShift *shift = attempt->shift;
    *shift = (WfShift){ids->len, g_hash_table_size(matching),
                       g_ptr_array_new_with_free_func((GDestroyNotify)wf_pool_picture_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)wf_pool_picture_free)};
    for (guint i = 0; i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        gboolean matches = g_hash_table_contains(matching, id);
        WfPoolPicture *picture = matches != g_hash_table_contains(attempt->matched, id)
                                     ? wf_picture_get(attempt->txn, id)
                                     : NULL;
        if (picture)
            g_ptr_array_add(matches ? shift->gained : shift->lost, picture);
    }
}

gboolean wf_attempt_finish(WfAttempt *attempt, const char *description, GError **error)
{
    if (!attempt->shift)
        return wf_models_commit(attempt->txn, error, "%s", description);
    if (!wf_models_catch_up(attempt->txn, error))
        return FALSE;
    compare(attempt);
    return wf_txn_check(attempt->txn, error);
}

void wf_attempt_free(WfAttempt *attempt)
{
    g_clear_pointer(&attempt->matched, g_hash_table_unref);
    g_clear_pointer(&attempt->txn, wf_txn_free);
    g_free(attempt->name);
    g_free(attempt);
}
