#include "learner/ops/confusions.h"

typedef struct {
    guint32 belongs, guess;
    guint count, filed;
} Pair;

struct WfConfusions {
    GHashTable *pairs; /* the two folders as one number -> Pair */
};

WfConfusions *wf_confusions_new(void)
{
    WfConfusions *confusions = g_new(WfConfusions, 1);
    confusions->pairs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return confusions;
}

void wf_confusions_free(WfConfusions *confusions)
{
    if (confusions)
        g_hash_table_unref(confusions->pairs);
    g_free(confusions);
}

void wf_confusions_add(WfConfusions *confusions, guint32 belongs, guint32 guess, gboolean filed)
{
    if (guess == belongs || guess == WF_NO_FOLDER)
        return;
    void *key = GUINT_TO_POINTER(belongs * WF_FOLDERS_MAX + guess);
    Pair *pair = g_hash_table_lookup(confusions->pairs, key);
    if (!pair) {
        pair = g_new(Pair, 1);
        *pair = (Pair){belongs, guess, 0, 0};
        g_hash_table_insert(confusions->pairs, key, pair);
    }
    pair->count++;
    pair->filed += filed != FALSE;
}

static void clear_confusion(void *data)
{
    WfConfusion *confusion = data;
    g_free(confusion->belongs);
    g_free(confusion->taken_for);
}

static int compare_commonest_first(const void *a, const void *b)
{
    const WfConfusion *first = a;
    const WfConfusion *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    int order = strcmp(first->belongs, second->belongs);
    return order ? order : strcmp(first->taken_for, second->taken_for);
}

GArray *wf_confusions_list(const WfConfusions *confusions, const WfFolders *folders)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(WfConfusion));
    g_array_set_clear_func(list, clear_confusion);
    GHashTableIter pairs;
    void *value;
    g_hash_table_iter_init(&pairs, confusions->pairs);
    while (g_hash_table_iter_next(&pairs, NULL, &value)) {
        const Pair *pair = value;
        const char *belongs = wf_folders_name(folders, pair->belongs);
        const char *guess = wf_folders_name(folders, pair->guess);
        if (belongs && guess) {
            WfConfusion confusion = {g_strdup(belongs), g_strdup(guess), pair->count, pair->filed};
            g_array_append_val(list, confusion);
        }
    }
    g_array_sort(list, compare_commonest_first);
    return g_array_set_size(list, MIN(list->len, WF_CONFUSIONS_MOST));
}
