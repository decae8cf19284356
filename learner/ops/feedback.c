#include "learner/feedback.h"

#include "learner/core/change.h"
#include "learner/core/edit.h"
#include "learner/core/intake.h"
#include "learner/core/size-limit.h"
#include "learner/core/targets.h"
#include "learner/core/training.h"
#include "learner/error.h"
#include "learner/image/models.h"
#include "learner/ops/edits.h"
#include "learner/ops/own-script.h"
#include "learner/store/handling.h"
#include "learner/store/journal.h"

/* A single correction must be quick, so it normally sets off no replay. But this many lessons out
 * of order mean that old mail is being taught file by file, and then a replay is needed. */
#define PIECEMEAL_LEAST 100

void wf_learned_clear(WfLearned *learned)
{
    g_clear_pointer(&learned->folder, g_free);
    g_clear_pointer(&learned->near, g_free);
}

/* Taking mail out of the folder that we filed it in is a correction, however many messages it is
 * done to. Otherwise taking back ten messages would end a habit, while taking back eleven, which is
 * a lesson in bulk, would not. */
static gboolean is_correction_even_in_bulk(const WfExample *example, const WfFolder *folder)
{
    const WfLabel *label = &example->label;
    if (label->basis < WF_BASIS_FILED)
        return example->delivered_status == WF_STATUS_FILE &&
               example->delivered_folder != folder->id;
    return label->folder != folder->id &&
           (label->basis == WF_BASIS_FILED || folder->id == WF_INBOX_ID);
}

static void learn_one(WfSnapshot *snapshot, WfDigest *digest, WfFolder *folder, WfBasis basis,
                      WfLearned *learned)
{
    if (wf_message_is_summary(snapshot->txn, &digest->id)) {
        learned->unchanged++;
        return;
    }
    wf_message_set_forgotten(snapshot->txn, &digest->id, FALSE);
    g_autoptr(WfExample) example = wf_intake_message(snapshot, digest, 0, NULL);
    gboolean elsewhere =
        example->label.basis >= WF_BASIS_FILED && example->label.folder != folder->id;
    if (is_correction_even_in_bulk(example, folder))
        basis = WF_BASIS_CORRECTED;
    if (!wf_intake_label(snapshot, example, folder, basis))
        learned->unchanged++;
    else if (elsewhere)
        learned->moved++;
    else
        learned->learned++;
}

typedef struct {
    WfEdit edit;
    const char *folder;
    const GPtrArray *digests;
    const char *origin;
    WfLearned *learned;
    gboolean crowded; /* the store may be past its bound */
} LearnEdit;

static gboolean apply_learn(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    LearnEdit *self = (LearnEdit *)edit;
    const GPtrArray *digests = self->digests;
    WfLearned *learned = self->learned;
    learned->near = g_strdup(wf_target_near(snapshot, self->folder));
    learned->new_folder = wf_target_is_new(snapshot, self->folder);
    WfFolder *target = wf_target_ensure(snapshot, self->folder, error);
    if (!target)
        return FALSE;

    WfBasis basis = digests->len <= WF_CORRECTIONS_MOST ? WF_BASIS_CORRECTED : WF_BASIS_TAUGHT;
    for (guint i = 0; i < digests->len; i++)
        learn_one(snapshot, g_ptr_array_index(digests, i), target, basis, learned);
    WfHold hold = wf_target_hold(snapshot->folders, target);
    learned->folder = g_strdup(target->name);
    learned->held = hold == WF_HOLD_NONE ? NULL : wf_hold_describe(hold);

    const WfDigest *only = digests->len == 1 ? g_ptr_array_index(digests, 0) : NULL;
    edit->message = only ? &only->id : NULL;
    edit->description = only ? g_strdup_printf("learn %s", target->name)
                             : g_strdup_printf("learn %s: %u messages", target->name, digests->len);
    gboolean piecemeal = snapshot->model->state.disorder >= PIECEMEAL_LEAST;
    snapshot->replay = only && !piecemeal ? WF_REPLAY_NEVER : WF_REPLAY_IF_DISORDERED;
    wf_change_note_origin(snapshot, self->origin);
    self->crowded =
        wf_model_examples(snapshot->model) + digests->len > snapshot->settings->max_messages;
    return TRUE;
}

gboolean wf_learn_step(WfSnapshot *snapshot, const char *folder, const GPtrArray *digests,
                       const char *origin, WfLearned *learned, char **description, GError **error)
{
    LearnEdit self = {.folder = folder, .digests = digests, .origin = origin, .learned = learned};
    gboolean applied = apply_learn(&self.edit, snapshot, error);
    *description = self.edit.description;
    return applied;
}

gboolean wf_learn(WfMailbox *mailbox, const char *folder, const GPtrArray *digests,
                  const char *origin, WfLearned *learned, WfPreview *preview, GError **error)
{
    LearnEdit self = {{.apply = apply_learn}, folder, digests, origin, learned, FALSE};
    if (!wf_edit_run(&self.edit, mailbox, preview, error))
        return FALSE;
    if (preview || !self.crowded)
        return TRUE;
    /* This is a separate, unrecorded change. Otherwise the journal would keep a copy of everything
     * that is dropped. */
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (snapshot)
        wf_size_limit_enforce(snapshot, NULL);
    return snapshot && wf_change_commit_unrecorded(snapshot, error);
}

typedef struct {
    WfEdit edit;
    const GArray *ids;
    guint *known;
} ForgetEdit;

static gboolean apply_forget(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const ForgetEdit *self = (ForgetEdit *)edit;
    const GArray *ids = self->ids;
    *self->known = 0;
    for (guint i = 0; i < ids->len; i++) {
        const WfId *id = &g_array_index(ids, WfId, i);
        *self->known += wf_txn_get(snapshot->txn, WF_TABLE_EXAMPLES, WF_SLICE(*id), NULL);
        wf_example_delete(snapshot->txn, id);
        wf_message_set_forgotten(snapshot->txn, id, TRUE);
        g_array_append_val(snapshot->relabelled, *id);
    }
    wf_pictures_forget(snapshot->txn, ids);
    /* The journal's old models are dropped, because `undo` could otherwise bring the message's
     * words back. */
    wf_journal_drop_models(snapshot->txn);
    return wf_txn_check(snapshot->txn, error);
}

gboolean wf_forget(WfMailbox *mailbox, const GArray *ids, guint *known, WfPreview *preview,
                   GError **error)
{
    ForgetEdit self = {{.apply = apply_forget}, ids, known};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

typedef struct {
    WfEdit edit;
    const char *name;
    const char *value;
    const WfMailbox *mailbox;
} OptionEdit;

static gboolean apply_option(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const OptionEdit *self = (OptionEdit *)edit;
    if (!wf_option_set(snapshot->txn, self->name, self->value, error) ||
        !wf_snapshot_reload(snapshot, error))
        return FALSE;
    if (g_str_equal(self->name, "filing") && snapshot->options.filing &&
        !wf_own_script_allows_filing(self->mailbox, snapshot, error))
        return FALSE;
    edit->description = g_strdup_printf("set %s %s", self->name, self->value);
    return TRUE;
}

gboolean wf_set_option(WfMailbox *mailbox, const char *name, const char *value, WfPreview *preview,
                       GError **error)
{
    OptionEdit self = {{.apply = apply_option}, name, value, mailbox};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

typedef struct {
    WfEdit edit;
    char **folders;
    gboolean on;
} FilingEdit;

static gboolean apply_filing(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    const FilingEdit *self = (FilingEdit *)edit;
    g_autoptr(GString) description = g_string_new(self->on ? "filing on" : "filing off");
    for (char **name = self->folders; *name; name++) {
        WfFolder *folder = wf_target_find(snapshot, *name, error);
        if (!folder)
            return FALSE;
        if (folder->id == WF_INBOX_ID)
            return wf_fail(error, WF_ERROR_USAGE, "the inbox cannot be switched on or off");
        if (folder->deleted)
            return wf_fail(error, WF_ERROR_USAGE, "the folder %s no longer exists", folder->name);
        folder->choice = self->on ? WF_CHOICE_ON : WF_CHOICE_OFF;
        g_string_append_printf(description, " %s", folder->name);
    }
    edit->description = g_strdup(description->str);
    return TRUE;
}

gboolean wf_set_folder_filing(WfMailbox *mailbox, char **folders, gboolean on, WfPreview *preview,
                              GError **error)
{
    FilingEdit self = {{.apply = apply_filing}, folders, on};
    return wf_edit_run(&self.edit, mailbox, preview, error);
}

gboolean wf_rebuild(WfMailbox *mailbox, WfProgressFunc progress, guint *examples, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    snapshot->replay = WF_REPLAY_ALWAYS;
    snapshot->progress = progress;
    if (!wf_training_catch_up(snapshot, error))
        return FALSE;
    *examples = wf_model_examples(snapshot->model);
    wf_txn_clear(snapshot->txn, WF_TABLE_CONCEPT_MODELS);
    wf_models_catch_up(snapshot->txn, NULL);
    return wf_change_commit_unrecorded(snapshot, error);
}
