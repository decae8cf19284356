#include "learner/habits.h"

#include "learner/core/edit.h"
#include "learner/core/targets.h"
#include "learner/error.h"
#include "learner/store/habits.h"

/* An id as the user sees it is the start of the whole one. */
#define ID_DIGITS 8

/* So many of a sender's or list's newest kept messages are tried, to find a kind that is kept. */
#define KEPT_TRIED 8

typedef struct {
    WfHabitInfo info; /* first, so that an array of these can be cleared as one of those */
    guint64 id;
} Found;

static void clear_info(void *data)
{
    WfHabitInfo *info = data;
    g_free(info->id);
    g_free(info->name);
    g_free(info->folder);
    g_free(info->subject);
}

static char *short_id(guint64 id)
{
    char *hex = g_strdup_printf("%016" G_GINT64_MODIFIER "x", id);
    hex[ID_DIGITS] = '\0';
    return hex;
}

/* `shown` is one of the messages that it rests on. */
static void add(GArray *found, const WfSnapshot *snapshot, guint64 id, WfHabitBasis basis,
                guint32 folder_id, const WfLesson *shown)
{
    const WfFolder *folder = wf_folders_get(snapshot->folders, folder_id);
    g_autoptr(WfDigest) digest = folder ? wf_digest_get(snapshot->txn, &shown->head.id) : NULL;
    if (!digest)
        return;
    Found one = {.id = id};
    one.info = (WfHabitInfo){
        .id = short_id(id),
        .basis = basis,
        .is_list = *digest->list != '\0',
        .name = g_strdup(*digest->list ? digest->list : digest->from),
        .folder = g_strdup(folder->name),
    };
    if (wf_habit_info_is_block(&one.info) && *digest->subject)
        one.info.subject = g_strdup(digest->subject);
    WfHold hold = wf_target_hold(snapshot->folders, folder);
    if (!wf_habit_info_is_block(&one.info) && hold != WF_HOLD_NONE)
        one.info.held = wf_hold_describe(hold);
    g_array_append_val(found, one);
}

static void add_rescues(GArray *found, const WfSnapshot *snapshot,
                        const WfFilingHistories *histories)
{
    const GArray *entries = histories->entries[wf_filing_origin(histories)];
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        g_autoptr(WfLesson) rescued = entry->kind == WF_FILING_ENTRY_RESCUE
                                          ? wf_lesson_numbered(snapshot->txn, entry->number)
                                          : NULL;
        if (rescued && wf_block_rescue_holds(snapshot->txn, histories, entry, rescued))
            add(found, snapshot, wf_block_id_of_rescue(&rescued->head.id), WF_BLOCK_FROM_RESCUE,
                entry->folder, rescued);
    }
}

static gboolean add_kept_out_of(GArray *found, const WfSnapshot *snapshot,
                                const WfFilingHistories *histories, WfHabit habit, guint32 folder)
{
    g_autoptr(GPtrArray) kept =
        wf_filing_history_lessons(snapshot->txn, histories->entries[wf_filing_origin(histories)],
                                  WF_FILING_ENTRY_RECENT, WF_INBOX_ID, KEPT_TRIED);
    for (guint i = 0; i < kept->len; i++) {
        if (!wf_block_keeps(snapshot->txn, histories, kept->pdata[i], habit, folder))
            continue;
        add(found, snapshot, wf_block_id_of_kept(histories), WF_BLOCK_FROM_KEEPING, folder,
            kept->pdata[i]);
        return TRUE;
    }
    return FALSE;
}

static void add_origin(GArray *found, const WfSnapshot *snapshot, const WfLesson *newest)
{
    g_auto(WfFilingHistories) histories = {0};
    wf_filing_histories_load(&histories, snapshot->txn, &newest->head.filing_keys);
    WfHabit habit = wf_habit_of_origin(snapshot->txn, &histories);
    if (habit.kind != WF_HABIT_NONE)
        add(found, snapshot, wf_habit_id(&histories),
            habit.kind == WF_HABIT_LIST ? WF_HABIT_FROM_PLACES : WF_HABIT_FROM_MOVES, habit.folder,
            newest);
    add_rescues(found, snapshot, &histories);

    const GArray *entries = histories.entries[wf_filing_origin(&histories)];
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = wf_filing_entry(entries, i);
        if (entry->kind == WF_FILING_ENTRY_TALLY && entry->folder != WF_INBOX_ID &&
            add_kept_out_of(found, snapshot, &histories, habit, entry->folder))
            break;
    }
}

/* Every filed conversation has a habit, so they are listed as one, once a reply has met any. */
static void add_threads(GArray *found, const WfSnapshot *snapshot)
{
    const WfModel *model = snapshot->model;
    if (!snapshot->options.threads || model->state.habit_records[WF_HABIT_THREAD].tried == 0 ||
        wf_model_habit_confidence(model, WF_HABIT_THREAD) < snapshot->options.threshold)
        return;
    Found one = {.info = {.id = g_strdup("threads"), .basis = WF_HABIT_FROM_THREADS}};
    g_array_append_val(found, one);
}

static int compare_found(const void *a, const void *b)
{
    const WfHabitInfo *first = a;
    const WfHabitInfo *second = b;
    int order = g_strcmp0(first->name, second->name);
    return order ? order : (int)first->basis - (int)second->basis;
}

static GArray *find_all(const WfSnapshot *snapshot)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Found));
    g_array_set_clear_func(found, clear_info);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(WfCursor) cursor = wf_cursor_new(snapshot->txn, WF_TABLE_LESSONS);
    for (WfLesson *lesson; (lesson = wf_lesson_next(snapshot->txn, cursor));
         wf_lesson_free(lesson)) {
        WfFilingHistories unloaded = {.filing_keys = lesson->head.filing_keys};
        guint64 key = unloaded.filing_keys.keys[wf_filing_origin(&unloaded)];
        if (key && g_hash_table_add(seen, g_memdup2(&key, sizeof key)))
            add_origin(found, snapshot, lesson);
    }
    add_threads(found, snapshot);
    g_array_sort(found, compare_found);
    return found;
}

static GArray *infos_new(void)
{
    GArray *infos = g_array_new(FALSE, FALSE, sizeof(WfHabitInfo));
    g_array_set_clear_func(infos, clear_info);
    return infos;
}

static void take_info(GArray *infos, Found *found)
{
    g_array_append_val(infos, found->info);
    found->info = (WfHabitInfo){0};
}

GArray *wf_habits_list(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    g_autoptr(GArray) found = find_all(snapshot);
    g_autoptr(GArray) infos = infos_new();
    for (guint i = 0; i < found->len; i++)
        take_info(infos, &g_array_index(found, Found, i));
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&infos) : NULL;
}

static Found *find_named(GArray *found, const char *typed, GError **error)
{
    static const char hint[] = "\"whyfolder habit list\" shows them with their ids";
    g_autofree char *word = g_utf8_strdown(typed, -1);
    Found *named = NULL;
    for (guint i = 0; i < found->len; i++) {
        Found *one = &g_array_index(found, Found, i);
        if (g_strcmp0(word, one->info.id) != 0 && g_strcmp0(word, one->info.name) != 0)
            continue;
        if (named) {
            wf_fail_hint(error, WF_ERROR_USAGE, hint,
                         "%s has more than one habit or block, so name one by its id", typed);
            return NULL;
        }
        named = one;
    }
    if (!named)
        wf_fail_hint(error, WF_ERROR_USAGE, hint, "there is no habit or block \"%s\"", typed);
    return named;
}

typedef struct {
    WfEdit edit;
    char **which;
    GArray *lifted;
} LiftEdit;

static gboolean lift(WfSnapshot *snapshot, const Found *found, GError **error)
{
    if (found->info.basis == WF_HABIT_FROM_THREADS) {
        snapshot->options.threads = FALSE;
        return wf_option_set(snapshot->txn, "threads", "off", error);
    }
    wf_lifted_put(snapshot->txn, found->id, g_get_real_time());
    return TRUE;
}

static gboolean apply_lift(WfEdit *edit, WfSnapshot *snapshot, GError **error)
{
    LiftEdit *self = (LiftEdit *)edit;
    g_autoptr(GArray) found = find_all(snapshot);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **word = self->which; *word; word++) {
        Found *named = find_named(found, *word, error);
        if (!named || !lift(snapshot, named, error))
            return FALSE;
        g_ptr_array_add(names, named->info.name ? named->info.name : named->info.id);
        take_info(self->lifted, named);
    }
    g_ptr_array_add(names, NULL);
    edit->description = wf_edit_describe("habit lift", NULL, (char **)names->pdata);
    return TRUE;
}

GArray *wf_habits_lift(WfMailbox *mailbox, char **which, WfPreview *preview, GError **error)
{
    g_autoptr(GArray) lifted = infos_new();
    LiftEdit self = {{.apply = apply_lift}, which, lifted};
    return wf_edit_run(&self.edit, mailbox, preview, error) ? g_steal_pointer(&lifted) : NULL;
}
