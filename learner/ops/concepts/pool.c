#include "learner/pool.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/ops/concepts/edit.h"
#include "learner/ops/concepts/pool-import.h"
#include "learner/phrasing.h"

char *wf_pool_picture_origin(const WfPoolPicture *picture)
{
    if (!picture->from_mail)
        return g_strdup(picture->file);
    return g_strdup_printf("%s in %s", *picture->name ? picture->name : "a picture", picture->file);
}

void wf_pool_report_clear(WfPoolReport *report)
{
    g_clear_pointer(&report->skipped, g_ptr_array_unref);
}

static gboolean finish(WfEdit *edit, WfSnapshot *snapshot, const char *command, guint pictures,
                       GError **error)
{
    edit->description =
        g_strdup_printf("concept pool %s: %u picture%s", command, pictures, wf_plural(pictures));
    return wf_concept_edit_retrain(snapshot, error);
}

typedef struct {
    WfEdit edit;
    const WfPoolImport *import;
    const WfPoolReport *report;
} AddEdit;

static gboolean apply_add(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const AddEdit *self = (AddEdit *)edit;
    wf_pool_import_store(self->import, snapshot->txn);
    return finish(edit, snapshot, "add", self->report->added, error);
}

gboolean wf_pool_add(WfMailbox *mailbox, char **paths, WfProgressFunc progress,
                     WfPoolReport *report, GError **error)
{
    g_autoptr(WfPoolImport) import = wf_pool_import_new(mailbox, paths, progress, report, error);
    if (!import)
        return FALSE;
    if (!wf_mailbox_is_enrolled(mailbox) && !wf_pool_import_has_pictures(import)) {
        /* A command that found nothing must not create a store, but it still reports. */
        g_autoptr(WfTxn) blank = wf_txn_begin(NULL, WF_TXN_READ, error);
        wf_pool_import_store(import, blank);
        return TRUE;
    }
    AddEdit self = {{.apply = apply_add}, import, report};
    return wf_edit_run(&self.edit, mailbox, NULL, error);
}

static gboolean lies_under(const char *file, const char *path)
{
    gsize length = strlen(path);
    return strncmp(file, path, length) == 0 &&
           (!file[length] || file[length] == '/' || path[length - 1] == '/');
}

/* Marks in `chosen` the pictures that `which` names. */
static gboolean choose(const GPtrArray *pictures, const char *which, gboolean *chosen,
                       GError **error)
{
    WfId id;
    gboolean is_id = wf_id_from_hex(which, &id);
    g_autofree char *path = wf_pool_path(which);
    gboolean any = FALSE;
    for (guint i = 0; *which && i < pictures->len; i++) {
        const WfPoolPicture *picture = g_ptr_array_index(pictures, i);
        if ((is_id && wf_id_equal(&id, &picture->id)) || lies_under(picture->file, path))
            any = chosen[i] = TRUE;
    }
    return any || wf_fail(error, WF_ERROR_NO_INPUT, "the pool has no picture from \"%s\"", which);
}

typedef struct {
    WfEdit edit;
    char **which;
    guint *removed;
} RemoveEdit;

static gboolean apply_remove(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const RemoveEdit *self = (RemoveEdit *)edit;
    WfTxn *txn = snapshot->txn;
    g_autoptr(GPtrArray) pictures = wf_pictures_all(txn);
    g_autofree gboolean *chosen = g_new0(gboolean, pictures->len + 1);
    for (char **each = self->which; *each; each++)
        if (!choose(pictures, *each, chosen, error))
            return FALSE;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < pictures->len; i++)
        if (chosen[i])
            g_array_append_val(ids, ((WfPoolPicture *)g_ptr_array_index(pictures, i))->id);
    wf_pictures_delete(txn, ids);
    for (guint i = 0; i < ids->len; i++)
        wf_txn_put(txn, WF_TABLE_REMOVED_PICTURES, WF_SLICE(g_array_index(ids, WfId, i)),
                   wf_slice_text(""));
    *self->removed = ids->len;
    return finish(edit, snapshot, "remove", ids->len, error);
}

gboolean wf_pool_remove(WfMailbox *mailbox, char **which, guint *removed, WfPreview *preview,
                        GError **error)
{
    RemoveEdit self = {{.apply = apply_remove}, which, removed};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

static int compare_origins(const void *left, const void *right)
{
    const WfPoolPicture *a = *(WfPoolPicture *const *)left;
    const WfPoolPicture *b = *(WfPoolPicture *const *)right;
    int order = strcmp(a->file, b->file);
    return order ? order : strcmp(a->name, b->name);
}

GPtrArray *wf_pool_list(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return NULL;
    g_autoptr(GPtrArray) pictures = wf_pictures_all(txn);
    g_ptr_array_sort(pictures, compare_origins);
    return wf_txn_check(txn, error) ? g_steal_pointer(&pictures) : NULL;
}

GPtrArray *wf_pool_of_message(WfMailbox *mailbox, const WfDigest *digest, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return NULL;
    g_autoptr(GPtrArray) pictures = wf_pool_pictures_new();
    for (guint i = 0; i < digest->pictures->len; i++) {
        WfPoolPicture *picture =
            wf_picture_get(txn, &g_array_index(digest->pictures, WfPicture, i).id);
        if (picture)
            g_ptr_array_add(pictures, picture);
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&pictures) : NULL;
}

GBytes *wf_pool_thumbnail(WfMailbox *mailbox, const WfId *id, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return NULL;
    WfSlice jpeg;
    if (wf_txn_get(txn, WF_TABLE_THUMBNAILS, WF_SLICE(*id), &jpeg))
        return g_bytes_new(jpeg.data, jpeg.size);
    wf_fail(error, WF_ERROR_NO_INPUT, "the pool has no such picture");
    return NULL;
}
