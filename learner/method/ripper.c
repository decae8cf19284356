#include "learner/method/ripper.h"

#include "learner/method/ripper-cover.h"

typedef struct {
    guint32 id;
    guint size;
} Folder;

WfRipperRule *wf_ripper_rule_new(guint32 folder)
{
    WfRipperRule *rule = g_new0(WfRipperRule, 1);

    rule->folder = folder;
    rule->conditions = g_array_new(FALSE, FALSE, sizeof(WfRipperCondition));
    return rule;
}

void wf_ripper_rule_free(gpointer rule)
{
    g_array_unref(((WfRipperRule *)rule)->conditions);
    g_free(rule);
}

static WfRipperRule *rule_of(const WfRipperTable *table, const WfRipperDraft *draft, guint32 folder)
{
    WfRipperRule *rule = wf_ripper_rule_new(folder);

    for (guint i = 0; i < draft->length; i++) {
        WfRipperCondition condition = {table->keys[draft->tests[i].column], draft->tests[i].absent};

        g_array_append_val(rule->conditions, condition);
    }
    return rule;
}

/* Appends the rules that tell `folder` from the rest of `rows`. Each takes what it covers out of
 * `unclaimed`, and that is its record; with NULL, its record is all that it covers. */
static void learn_folder(GPtrArray *rules, const WfRipperTable *table,
                         const WfRipperExample *examples, guint32 folder, const WfRows *rows,
                         WfRows *unclaimed)
{
    g_autofree WfRows *positive = wf_rows_none(table);

    for (guint row = 0; row < table->rows; row++)
        if (examples[row].folder == folder)
            wf_rows_add(positive, row);

    g_autoptr(GArray) drafts = wf_ripper_cover(table, rows, positive);

    for (guint i = 0; i < drafts->len; i++) {
        const WfRipperDraft *draft = &g_array_index(drafts, WfRipperDraft, i);
        WfRipperRule *rule = rule_of(table, draft, folder);
        g_autofree WfRows *fired = wf_rows_copy(unclaimed ? unclaimed : rows);

        wf_ripper_draft_narrow(draft, table, fired);
        rule->fired = wf_rows_count(fired);
        rule->right = wf_rows_count_shared(fired, positive);
        if (unclaimed)
            wf_rows_subtract(unclaimed, fired);
        g_ptr_array_add(rules, rule);
    }
}

static int rarer_first(gconstpointer a, gconstpointer b)
{
    const Folder *one = a;
    const Folder *other = b;

    return (one->size > other->size) - (one->size < other->size);
}

/* The sort is stable, so equals stay in order of first appearance, whatever their ids. */
static GArray *folders_by_size(const WfRipperExample *examples, guint count)
{
    GArray *folders = g_array_new(FALSE, TRUE, sizeof(Folder));

    for (guint row = 0; row < count; row++) {
        guint i = 0;

        while (i < folders->len && g_array_index(folders, Folder, i).id != examples[row].folder)
            i++;
        if (i == folders->len)
            g_array_set_size(folders, i + 1);
        g_array_index(folders, Folder, i).id = examples[row].folder;
        g_array_index(folders, Folder, i).size++;
    }
    g_array_sort(folders, rarer_first);
    return folders;
}

GPtrArray *wf_ripper_learn(WfRipperTask task)
{
    g_autoptr(WfRipperTable) table = wf_ripper_table_new(task);
    g_autoptr(GArray) folders = folders_by_size(task.examples, task.count);
    g_autofree WfRows *all = wf_rows_all(table);
    g_autofree WfRows *unclaimed = wf_rows_all(table);
    GPtrArray *rules = g_ptr_array_new_with_free_func(wf_ripper_rule_free);

    for (guint i = 0; i < folders->len; i++) {
        /* By the time of the last folder, almost only its own mail is left unclaimed. Its rules are
         * therefore learned against all the mail. */
        const WfRows *rows = i + 1 == folders->len ? all : unclaimed;

        learn_folder(rules, table, task.examples, g_array_index(folders, Folder, i).id, rows,
                     unclaimed);
    }
    return rules;
}

GPtrArray *wf_ripper_learn_apart(WfRipperTask task, guint32 folder)
{
    g_autoptr(WfRipperTable) table = wf_ripper_table_new(task);
    g_autoptr(GArray) folders = folders_by_size(task.examples, task.count);
    g_autofree WfRows *all = wf_rows_all(table);
    GPtrArray *rules = g_ptr_array_new_with_free_func(wf_ripper_rule_free);

    for (guint i = 0; i < folders->len; i++) {
        guint32 id = g_array_index(folders, Folder, i).id;

        if (folder == id || folder == WF_RIPPER_EACH_FOLDER)
            learn_folder(rules, table, task.examples, id, all, NULL);
    }
    return rules;
}

gboolean wf_ripper_example_has(const WfRipperExample *example, guint64 key)
{
    for (guint i = 0; i < example->count; i++)
        if (example->keys[i] == key)
            return TRUE;
    return FALSE;
}

gboolean wf_ripper_rule_is_met(const WfRipperRule *rule, const WfRipperExample *example)
{
    for (guint i = 0; i < rule->conditions->len; i++) {
        const WfRipperCondition *condition = &g_array_index(rule->conditions, WfRipperCondition, i);

        if (wf_ripper_example_has(example, condition->key) == condition->absent)
            return FALSE;
    }
    return TRUE;
}

WfRipperRule *wf_ripper_first_met(const GPtrArray *rules, const WfRipperExample *example)
{
    for (guint i = 0; i < rules->len; i++)
        if (wf_ripper_rule_is_met(rules->pdata[i], example))
            return rules->pdata[i];
    return NULL;
}
