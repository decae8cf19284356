#include "learner/core/size-limit.h"

/* Dropping messages makes a replay necessary, so this fraction of the limit is freed at once. */
#define ROOM_ONE_IN 20

/* An archive may hold decades, and its newest mail says all that there is to say. */
#define ARCHIVED_MOST 5000
#define ARCHIVED_ONE_IN 4

/* Mail this new may yet be read, moved or corrected. */
#define NEW_SECONDS (30 * WF_DAY_SECONDS)

typedef enum {
    WORTH_NOTHING, /* it is no example, and is not likely to become one */
    WORTH_GONE,    /* it merely lay there, and lies there no more */
    WORTH_LYING,
    WORTH_ARCHIVED, /* these have a limit of their own, which leaves room for the others */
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
    if (label->basis < WF_BASIS_LYING && !example->accepted &&
        (example->left || example->arrived < now - NEW_SECONDS))
        return WORTH_NOTHING;
    if (label->folder == WF_INBOX_ID && wf_example_is_archived(example))
        return WORTH_ARCHIVED;
    return example->left ? WORTH_GONE : WORTH_LYING;
}

/* Adds the oldest of one worth to `chosen`, until it holds `count`. */
static void choose(GHashTable *chosen, const GPtrArray *examples, Worth worth, guint count,
                   gint64 now)
{
    for (guint i = 0; i < examples->len && g_hash_table_size(chosen) < count; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        if (worth_of(example, now) == worth)
            g_hash_table_insert(chosen, g_memdup2(&example->id, sizeof example->id),
                                GUINT_TO_POINTER(worth));
    }
}

guint wf_size_limit_of_archives(const WfSettings *settings)
{
    return MIN(ARCHIVED_MOST, settings->max_messages / ARCHIVED_ONE_IN);
}

/* A new table from the id of each message to drop to its Worth. */
static GHashTable *choose_all(const WfSettings *settings, const GPtrArray *examples)
{
    GHashTable *chosen = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    guint archived = 0;
    for (guint i = 0; i < examples->len; i++)
        archived += worth_of(g_ptr_array_index(examples, i), now) == WORTH_ARCHIVED;
    guint most = wf_size_limit_of_archives(settings);
    if (archived > most)
        choose(chosen, examples, WORTH_ARCHIVED, archived - most + most / ROOM_ONE_IN, now);

    most = settings->max_messages;
    if (examples->len - g_hash_table_size(chosen) > most)
        for (Worth worth = 0; worth < WORTHS; worth++)
            choose(chosen, examples, worth, examples->len - most + most / ROOM_ONE_IN, now);
    return chosen;
}

static void mark_copies(WfTxn *txn, GHashTable *dropped)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_COPIES);
    WfSlice key;
    WfSlice value;
    WfId id;
    void *worth;
    while (wf_cursor_next(cursor, &key, &value))
        if (!wf_size_limit_dropped(value) && wf_txn_unpack(txn, value, &id, sizeof id) &&
            g_hash_table_lookup_extended(dropped, &id, NULL, &worth))
            wf_txn_put(txn, WF_TABLE_COPIES, key,
                       GPOINTER_TO_UINT(worth) == WORTH_ARCHIVED ? WF_DROPPED_AS_ARCHIVED
                                                                 : wf_slice_text(""));
}

void wf_size_limit_enforce(WfSnapshot *snapshot, GPtrArray *examples)
{
    if (!examples &&
        wf_txn_count(snapshot->txn, WF_TABLE_EXAMPLES) <= snapshot->settings->max_messages)
        return;
    g_autoptr(GPtrArray) all =
        examples ? g_ptr_array_ref(examples) : wf_examples_load(snapshot->txn);
    g_autoptr(GHashTable) dropped = choose_all(snapshot->settings, all);
    if (g_hash_table_size(dropped) == 0)
        return;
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
