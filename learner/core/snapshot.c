#include "learner/core/snapshot.h"

#include "learner/core/change.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/training.h"
#include "learner/core/user-rules.h"
#include "learner/image/describe.h"
#include "learner/store/migrate.h"

/* A reader starts afresh once it holds this many of the model's rows, a few megabytes. */
#define ROWS_KEPT 50000

/* Delivery cannot wait for a large mailbox to be learned again. Until an outdated store has been
 * written to, verdicts come from this many of its newest examples. */
#define STAND_IN_EXAMPLES 2000

static void unload(WfSnapshot *snapshot)
{
    wf_options_clear(&snapshot->options);
    g_clear_pointer(&snapshot->image_matcher, wf_image_matcher_free);
    g_clear_pointer(&snapshot->user_rules, wf_user_rules_free);
    g_clear_pointer(&snapshot->folders, wf_folders_free);
    g_clear_pointer(&snapshot->model, wf_model_free);
}

const char *wf_snapshot_chosen_language(const WfSnapshot *snapshot)
{
    return snapshot->options.language ? snapshot->options.language : snapshot->settings->language;
}

gboolean wf_snapshot_use_language(WfSnapshot *snapshot, const char *name, GError **error)
{
    if (snapshot->language && g_str_equal(wf_language_name(snapshot->language), name))
        return TRUE;
    g_clear_pointer(&snapshot->user_rules, wf_user_rules_free);
    wf_language_free(snapshot->language);
    snapshot->language = wf_language_new(name, error);
    return snapshot->language != NULL;
}

GPtrArray *wf_snapshot_languages(const WfSnapshot *snapshot, guint items, GError **error)
{
    g_autoptr(GPtrArray) languages =
        g_ptr_array_new_with_free_func((GDestroyNotify)wf_language_free);
    while (languages->len < MIN(items, wf_parallel_workers())) {
        WfLanguage *language = wf_language_new(wf_language_name(snapshot->language), error);
        if (!language)
            return NULL;
        g_ptr_array_add(languages, language);
    }
    return g_steal_pointer(&languages);
}

gboolean wf_snapshot_reload(WfSnapshot *snapshot, GError **error)
{
    WfTxn *txn = snapshot->txn;
    unload(snapshot);
    snapshot->version = wf_txn_version(txn);
    wf_options_load(&snapshot->options, txn);
    snapshot->folders = wf_folders_load(txn);
    snapshot->model = wf_model_load(txn);
    const char *language = snapshot->model->language;
    if (wf_txn_check(txn, error) &&
        wf_snapshot_use_language(
            snapshot, language ? language : wf_snapshot_chosen_language(snapshot), error))
        return TRUE;
    unload(snapshot);
    return FALSE;
}

/* Loads the transaction's state. A store of an earlier format is migrated, and an outdated model is
 * learned again from its newest `most` examples, both in memory only. */
static gboolean load(WfSnapshot *snapshot, guint most, GError **error)
{
    snapshot->upgraded = wf_migrate(snapshot->txn);
    if (!wf_snapshot_reload(snapshot, error))
        return FALSE;
    if (!snapshot->model->outdated)
        return TRUE;
    snapshot->upgraded = TRUE;
    if (!wf_training_replay(snapshot, most, error)) {
        unload(snapshot);
        return FALSE;
    }
    wf_model_save(snapshot->model);
    return wf_snapshot_reload(snapshot, error);
}

WfSnapshot *wf_snapshot_new_released(void)
{
    WfSnapshot *snapshot = g_new0(WfSnapshot, 1);
    snapshot->relabelled = g_array_new(FALSE, FALSE, sizeof(WfId));
    return snapshot;
}

static WfSnapshot *snapshot_new(WfMailbox *mailbox, const WfSettings *settings, WfTxn *txn,
                                guint most, GError **error)
{
    if (!txn)
        return NULL;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_new_released();
    snapshot->mailbox = mailbox;
    snapshot->settings = settings;
    snapshot->txn = txn;
    return load(snapshot, most, error) ? g_steal_pointer(&snapshot) : NULL;
}

WfSnapshot *wf_snapshot_take(WfMailbox *mailbox, WfTxnMode mode, GError **error)
{
    for (;;) {
        g_autoptr(WfSnapshot) snapshot =
            snapshot_new(mailbox, mailbox->settings, wf_txn_begin(mailbox->store, mode, error),
                         G_MAXUINT, error);
        if (!snapshot || mode == WF_TXN_READ || !snapshot->upgraded)
            return g_steal_pointer(&snapshot);
        /* The upgrade is committed on its own, so that undoing the change does not undo it too. */
        if (!wf_change_commit_unrecorded(snapshot, error))
            return NULL;
    }
}

WfSnapshot *wf_snapshot_blank(const WfSettings *settings, GError **error)
{
    return snapshot_new(NULL, settings, wf_txn_begin(NULL, WF_TXN_READ, error), 0, error);
}

void wf_snapshot_free(WfSnapshot *snapshot)
{
    if (!snapshot)
        return;
    unload(snapshot);
    wf_txn_free(snapshot->txn);
    wf_txn_free(snapshot->upgrade);
    wf_language_free(snapshot->language);
    wf_decoder_free(snapshot->decoder);
    g_array_unref(snapshot->relabelled);
    g_free(snapshot);
}

void wf_snapshot_release(WfSnapshot *snapshot)
{
    /* What was read from a damaged store is dropped, so that the next message is not judged by
     * it. */
    if (snapshot->txn && !wf_txn_check(snapshot->txn, NULL))
        unload(snapshot);
    if (snapshot->txn && snapshot->model && snapshot->upgraded) {
        snapshot->upgrade = wf_txn_begin(NULL, WF_TXN_READ, NULL);
        wf_txn_swap_changes(snapshot->txn, snapshot->upgrade);
    }
    g_clear_pointer(&snapshot->image_matcher, wf_image_matcher_free);
    g_clear_pointer(&snapshot->txn, wf_txn_free);
}

gboolean wf_snapshot_renew(WfSnapshot *snapshot, WfMailbox *mailbox, GError **error)
{
    snapshot->mailbox = mailbox;
    snapshot->settings = mailbox->settings;
    snapshot->txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!snapshot->txn)
        return FALSE;
    WfVersion version = wf_txn_version(snapshot->txn);
    g_autoptr(WfTxn) upgrade = g_steal_pointer(&snapshot->upgrade);
    if (!snapshot->model || memcmp(&version, &snapshot->version, sizeof version) != 0)
        return load(snapshot, STAND_IN_EXAMPLES, error);
    if (upgrade)
        wf_txn_swap_changes(upgrade, snapshot->txn);
    if (wf_weights_in_memory(snapshot->model->weights) > ROWS_KEPT)
        wf_snapshot_drop_rows(snapshot);
    snapshot->model->txn = snapshot->txn;
    return TRUE;
}

void wf_snapshot_drop_rows(WfSnapshot *snapshot)
{
    if (!snapshot->model)
        return;
    wf_weights_free(snapshot->model->weights);
    snapshot->model->weights = wf_weights_new(WF_TABLE_FEATURES);
}

gboolean wf_snapshot_describe_pictures(WfSnapshot *snapshot, WfDigest *digest, GError **error)
{
    if (digest->pictures->len == 0)
        return TRUE;
    if (!snapshot->decoder)
        snapshot->decoder = wf_image_decoder_new();
    wf_snapshot_release(snapshot);
    wf_pictures_describe(digest, snapshot->decoder);
    return wf_snapshot_renew(snapshot, snapshot->mailbox, error);
}

const WfImageMatcher *wf_snapshot_image_matcher(WfSnapshot *snapshot)
{
    if (!snapshot->image_matcher)
        snapshot->image_matcher = wf_image_matcher_new(snapshot->txn);
    return snapshot->image_matcher;
}

WfDocument *wf_snapshot_document(WfSnapshot *snapshot, const WfDigest *digest)
{
    WfDocument *document = wf_document_new(digest, snapshot->language);
    if (digest->pictures->len > 0)
        wf_image_matcher_apply(wf_snapshot_image_matcher(snapshot), document);
    return document;
}

void wf_snapshot_relabel(WfSnapshot *snapshot, WfExample *example, WfLabel label)
{
    const WfLabel *old = &example->label;
    if (label.folder != old->folder || label.basis != old->basis || label.acted != old->acted)
        g_array_append_val(snapshot->relabelled, example->id);
    example->label = label;
    wf_example_put(snapshot->txn, example);
}
