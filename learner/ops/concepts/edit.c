#include "learner/ops/concepts/edit.h"

#include "learner/image/models.h"

void wf_concept_report_clear(WfConceptReport *report)
{
    wf_pool_report_clear(&report->pool);
    g_clear_pointer(&report->preview.gained, g_ptr_array_unref);
    g_clear_pointer(&report->preview.lost, g_ptr_array_unref);
}

/* A new set of the WfId of the pool's pictures that match the concept. */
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

static WfConceptPreview compare(WfTxn *txn, GHashTable *before, GHashTable *after)
{
    g_autoptr(GArray) ids = wf_table_ids(txn, WF_TABLE_PICTURES);
    WfConceptPreview preview = {ids->len, g_hash_table_size(after), wf_pool_pictures_new(),
                                wf_pool_pictures_new()};
    for (guint i = 0; i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        gboolean matches = g_hash_table_contains(after, id);
        WfPoolPicture *picture =
            matches != g_hash_table_contains(before, id) ? wf_picture_get(txn, id) : NULL;
        if (picture)
            g_ptr_array_add(matches ? preview.gained : preview.lost, picture);
    }
    return preview;
}

gboolean wf_concept_edit_retrain(WfSnapshot *snapshot, GError **error)
{
    g_clear_pointer(&snapshot->image_matcher, wf_image_matcher_free);
    return wf_models_catch_up(snapshot->txn, error);
}

static gboolean apply(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    WfConceptEdit *self = (WfConceptEdit *)edit;
    WfTxn *txn = snapshot->txn;
    g_autoptr(GHashTable) before = self->compares ? find_matching(txn, self->name) : NULL;
    if (!self->change(self, snapshot, error) || !wf_concept_edit_retrain(snapshot, error))
        return FALSE;
    if (self->compares) {
        g_autoptr(GHashTable) after = find_matching(txn, self->name);
        self->report->preview = compare(txn, before, after);
    }
    return TRUE;
}

gboolean wf_concept_edit_run(WfConceptEdit *edit, WfMailbox *mailbox, const char *typed_name,
                             WfPreview *preview, GError **error)
{
    edit->edit.apply = apply;
    edit->compares = preview && !edit->keeps_matches;
    edit->name = wf_concept_name_clean(typed_name, error);
    gboolean ok = edit->name && wf_edit_run(&edit->edit, mailbox, preview, error);
    g_clear_pointer(&edit->name, g_free);
    return ok;
}
