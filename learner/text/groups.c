#include "learner/text/groups.h"

#include "learner/base/fold.h"
#include "learner/error.h"
#include "learner/similar.h"

struct WfGroups {
    GTree *by_key; /* ordered, so that "did you mean" always picks the same of equals */
    WfUrgentWords *urgent_words;
};

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
    return g_strcmp0(a, b);
}

static void group_free(gpointer data)
{
    WfGroup *group = data;

    g_free(group->name);
    g_strfreev(group->members);
    g_free(group);
}

WfGroups *wf_groups_new(void)
{
    WfGroups *groups = g_new0(WfGroups, 1);

    groups->by_key = g_tree_new_full(compare_keys, NULL, g_free, group_free);
    return groups;
}

void wf_groups_free(WfGroups *groups)
{
    if (!groups)
        return;
    g_tree_unref(groups->by_key);
    g_clear_pointer(&groups->urgent_words, wf_urgent_words_unref);
    g_free(groups);
}

void wf_groups_set(WfGroups *groups, const char *name, const char *const *members)
{
    WfGroup *group = g_new(WfGroup, 1);

    group->name = g_strdup(name);
    group->members = g_strdupv((char **)members);
    g_tree_replace(groups->by_key, wf_fold_name(name), group);
}

void wf_groups_set_urgent_words(WfGroups *groups, WfUrgentWords *words)
{
    g_clear_pointer(&groups->urgent_words, wf_urgent_words_unref);
    groups->urgent_words = words ? wf_urgent_words_ref(words) : NULL;
}

WfUrgentWords *wf_groups_urgent_words(const WfGroups *groups)
{
    return groups ? groups->urgent_words : NULL;
}

static const char *nearest_name(const WfGroups *groups, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (GTreeNode *node = g_tree_node_first(groups->by_key); node; node = g_tree_node_next(node))
        g_ptr_array_add(names, ((WfGroup *)g_tree_node_value(node))->name);
    g_ptr_array_add(names, NULL);
    return wf_similar_name(name, (const char *const *)names->pdata);
}

const WfGroup *wf_groups_find(const WfGroups *groups, const char *name, GError **error)
{
    g_autofree char *key = wf_fold_name(name);
    const WfGroup *group = groups ? g_tree_lookup(groups->by_key, key) : NULL;

    if (group || !error)
        return group;

    const char *nearest = groups ? nearest_name(groups, name) : NULL;
    if (nearest)
        wf_fail(error, WF_ERROR_USAGE, "there is no group \"%s\"; did you mean \"%s\"?", name,
                nearest);
    else
        wf_fail(error, WF_ERROR_USAGE, "there is no group \"%s\"", name);
    return NULL;
}
