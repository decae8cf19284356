#include "learner/status.h"

#include "learner/core/change.h"
#include "learner/core/mailbox-private.h"
#include "learner/core/targets.h"
#include "learner/folder-name.h"
#include "learner/import.h"
#include "learner/ops/would-file.h"
#include "learner/spool.h"

#define JUDGED_MOST 500

static void clear_folder(void *folder)
{
    g_free(((WfFolderStatus *)folder)->name);
}

static void clear_option(void *data)
{
    WfOptionStatus *option = data;
    g_free(option->name);
    g_free(option->value);
}

void wf_status_free(WfMailboxStatus *status)
{
    if (!status)
        return;
    g_free(status->store);
    g_free(status->learned_from);
    g_array_unref(status->options);
    g_array_unref(status->folders);
    g_array_unref(status->methods);
    g_free(status);
}

static GArray *list_options(const WfSnapshot *snapshot)
{
    GArray *options = g_array_new(FALSE, FALSE, sizeof(WfOptionStatus));
    g_array_set_clear_func(options, clear_option);
    g_auto(GStrv) names = wf_option_names();
    for (char **name = names; *name; name++) {
        WfOptionStatus option = {g_strdup(*name), wf_option_get(snapshot->txn, *name)};
        if (!option.value)
            option.value = g_strdup(wf_snapshot_chosen_language(snapshot));
        g_array_append_val(options, option);
    }
    return options;
}

static int compare_folders(const void *a, const void *b)
{
    return wf_folder_name_compare(((const WfFolderStatus *)a)->name,
                                  ((const WfFolderStatus *)b)->name);
}

static GArray *list_folders(const WfSnapshot *snapshot, const guint *filed)
{
    GArray *folders = g_array_new(FALSE, FALSE, sizeof(WfFolderStatus));
    g_array_set_clear_func(folders, clear_folder);
    for (guint32 id = 0; id < wf_folders_limit(snapshot->folders); id++) {
        const WfFolder *folder = wf_folders_get(snapshot->folders, id);
        WfFolderState state = wf_model_folder(snapshot->model, id);
        if (!folder || (folder->deleted && state.examples == 0))
            continue;
        WfHold hold = wf_target_hold(snapshot->folders, folder);
        WfFolderStatus row = {g_strdup(folder->name),
                              state.examples - state.guesses,
                              filed[id],
                              wf_hold_name(hold),
                              hold == WF_HOLD_NONE ? NULL : wf_hold_describe(hold),
                              hold != WF_HOLD_NONE && !wf_hold_is_firm(hold)};
        g_array_append_val(folders, row);
    }
    g_array_sort(folders, compare_folders);
    return folders;
}

static void count_messages(const WfSnapshot *snapshot, WfMailboxStatus *status)
{
    guint32 limit = wf_folders_limit(snapshot->folders);
    g_autofree guint *filed = g_new0(guint, limit);
    g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, WF_TABLE_EXAMPLES);
    for (WfExample *example; (example = wf_example_next(snapshot->txn, cursor));
         wf_example_free(example)) {
        const WfLabel *label = &example->label;
        status->messages++;
        status->unsorted += label->basis == WF_BASIS_NONE;
        status->guessed += label->basis == WF_BASIS_GUESSED;
        status->accepted += label->basis == WF_BASIS_FILED && example->accepted;
        status->by_hand += label->basis >= WF_BASIS_MOVED;
        if (label->basis == WF_BASIS_FILED && label->folder < limit) {
            status->filed++;
            filed[label->folder]++;
        }
    }
    status->examples = wf_model_examples(snapshot->model);
    status->neglected = snapshot->model->state.neglected;
    status->folders = list_folders(snapshot, filed);
}

static gboolean count_judged(WfSnapshot *snapshot, WfMailboxStatus *status, GError **error)
{
    g_autoptr(GArray) tried = g_array_new(FALSE, FALSE, sizeof(WfTried));
    g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, WF_TABLE_LESSONS);
    while (tried->len < JUDGED_MOST) {
        g_autoptr(WfLesson) lesson = wf_lesson_next(snapshot->txn, cursor);
        if (!lesson)
            break;
        status->judged_left += lesson->head.basis == WF_BASIS_FILED;
        if (wf_lesson_was_tried(&lesson->head))
            g_array_append_vals(tried, &(WfTried){.lesson = lesson->head}, 1);
    }
    if (!wf_would_file(snapshot, tried, error))
        return FALSE;
    status->judged = tried->len;
    for (guint i = 0; i < tried->len; i++) {
        const WfTried *one = &g_array_index(tried, WfTried, i);
        gboolean right = one->guess == one->lesson.folder;
        status->judged_right += right;
        status->judged_sure += one->folder != WF_INBOX_ID;
        status->judged_sure_right += one->folder != WF_INBOX_ID && right;
        wf_dates_add(&status->judged_dates, one->lesson.arrived);
    }
    return TRUE;
}

static GArray *list_methods(const WfSnapshot *snapshot)
{
    GArray *methods = g_array_new(FALSE, FALSE, sizeof(WfMethodStatus));
    for (const WfMethod *const *method = wf_methods(); *method; method++) {
        WfMethodStatus entry = {(*method)->name, (*method)->summary,
                                *method == snapshot->options.method};
        g_array_append_val(methods, entry);
    }
    return methods;
}

WfMailboxStatus *wf_status(WfMailbox *mailbox, GError **error)
{
    /* Moves leave the spool only after they are stored. So by looking at the spool first, we never
     * report that none are waiting together with a store that lacks them. */
    WfBacklog backlog = wf_spool_backlog(wf_store_directory(mailbox->store));
    gboolean needs_watch = wf_import_last_was_imap(mailbox);
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(WfMailboxStatus) status = g_new0(WfMailboxStatus, 1);
    status->enrolled = wf_mailbox_is_enrolled(mailbox);
    status->store = g_strdup(wf_store_directory(mailbox->store));
    status->store_bytes = wf_store_size(mailbox->store);
    status->filing = snapshot->options.filing;
    status->once_read = snapshot->options.once_read;
    status->needs_watch = needs_watch;
    status->methods = list_methods(snapshot);
    status->options = list_options(snapshot);
    status->ready = wf_model_is_ready(snapshot->model);
    status->least_examples = WF_MODEL_LEAST_EXAMPLES;
    status->learned_from = wf_change_last_origin(snapshot->txn, &status->learned_at);
    status->moves_waiting = backlog.moves;
    status->waiting_since = backlog.oldest / G_USEC_PER_SEC;
    count_messages(snapshot, status);
    return count_judged(snapshot, status, error) ? g_steal_pointer(&status) : NULL;
}
