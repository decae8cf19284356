#include "learner/core/size-limit.h"

/* Dropping calls for a replay, so it makes room for this share of the bound at once. */
#define ROOM_ONE_IN 20

/* Mail this new may yet be read, moved or corrected. */
#define NEW_SECONDS ((gint64)30 * 24 * 60 * 60)

typedef enum {
    WORTH_NOTHING, /* it is no example, and is not likely to become one */
    WORTH_GONE,    /* it merely lay there, and lies there no more */
    WORTH_LYING,
    WORTH_MOVED_IN_BULK,
    WORTH_MOVED,
    WORTH_SAID,
    WORTHS,
} Worth;

static Worth worth_of(const WfExample *example, gint64 now)
{
    const WfLabel *label = &example->label;
    if (label->basis > WF_BASIS_MOVED)
        return WORTH_SAID;
    if (label->basis == WF_BASIS_MOVED)
        return label->acted ? WORTH_MOVED : WORTH_MOVED_IN_BULK;
    if (label->basis < WF_BASIS_LYING && (example->left || example->arrived < now - NEW_SECONDS))
        return WORTH_NOTHING;
    return example->left ? WORTH_GONE : WORTH_LYING;
}

/* The oldest go first among those of one worth. */
static GHashTable *choose(const GPtrArray *examples, guint count)
{
    GHashTable *chosen = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    for (Worth worth = 0; worth < WORTHS; worth++)
        for (guint i = 0; i < examples->len && g_hash_table_size(chosen) < count; i++) {
            const WfExample *example = g_ptr_array_index(examples, i);
            if (worth_of(example, now) == worth)
                g_hash_table_add(chosen, g_memdup2(&example->id, sizeof example->id));
        }
    return chosen;
}

static void mark_copies(WfTxn *txn, GHashTable *dropped)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_COPIES);
    WfSlice key;
    WfSlice value;
    WfId id;
    while (wf_cursor_next(cursor, &key, &value))
        if (!wf_size_limit_dropped(value) && wf_txn_unpack(txn, value, &id, sizeof id) &&
            g_hash_table_contains(dropped, &id))
            wf_txn_put(txn, WF_TABLE_COPIES, key, wf_slice_text(""));
}

void wf_size_limit_enforce(WfSnapshot *snapshot, GPtrArray *examples)
{
    guint most = snapshot->settings->max_messages;
    if ((examples ? examples->len : wf_txn_count(snapshot->txn, WF_TABLE_EXAMPLES)) <= most)
        return;
    g_autoptr(GPtrArray) all =
        examples ? g_ptr_array_ref(examples) : wf_examples_load(snapshot->txn);
    g_autoptr(GHashTable) dropped = choose(all, all->len - most + most / ROOM_ONE_IN);
    for (guint i = all->len; i-- > 0;) {
        const WfExample *example = g_ptr_array_index(all, i);
        if (!g_hash_table_contains(dropped, &example->id))
            continue;
        wf_example_delete(snapshot->txn, &example->id);
        g_ptr_array_remove_index_fast(all, i);
    }
    mark_copies(snapshot->txn, dropped);
    snapshot->replay = WF_REPLAY_ALWAYS;
}
