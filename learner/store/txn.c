/* Reading through a transaction's own changes to what is stored. */
#include "learner/store/private.h"

#include "learner/error.h"
#include "learner/store/checksum.h"

typedef struct {
    guint8 bytes[1 + WF_KEY_MAX];
} KeyBuffer;

static WfSlice full_key(KeyBuffer *buffer, WfTable table, WfSlice key)
{
    g_assert(key.size <= WF_KEY_MAX);
    buffer->bytes[0] = (guint8)table;
    if (key.size)
        memcpy(buffer->bytes + 1, key.data, key.size);
    return (WfSlice){buffer->bytes, 1 + key.size};
}

int wf_slice_compare(WfSlice a, WfSlice b)
{
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

static int compare_pending(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return wf_slice_compare(((const WfPending *)a)->key, ((const WfPending *)b)->key);
}

WfTxn *wf_txn_begin(WfStore *store, WfTxnMode mode, GError **error)
{
    g_autoptr(WfTxn) txn = g_new0(WfTxn, 1);
    txn->store = store;
    txn->pending = g_tree_new_full(compare_pending, NULL, g_free, NULL);
    txn->lock.fd = -1;
    if (mode == WF_TXN_WRITE) {
        g_assert(store && store->writable);
        if (!wf_writer_lock(store, &txn->lock, error) || !wf_store_attach_writer(store, error))
            return NULL;
        /* If the store was removed while this command ran, writing must not enrol the user
         * again. */
        if (store->existed && !store->env) {
            wf_fail(error, WF_ERROR_NO_USER, "the store %s has been removed", store->directory);
            return NULL;
        }
    }
    if (store && !wf_store_begin_read(store, &txn->base, error))
        return NULL;
    return g_steal_pointer(&txn);
}

void wf_txn_free(WfTxn *txn)
{
    if (!txn)
        return;
    wf_store_end_read(txn->store, txn->base);
    wf_writer_unlock(txn->store, &txn->lock);
    g_tree_unref(txn->pending);
    g_clear_error(&txn->fault);
    g_free(txn);
}

WfVersion wf_txn_version(const WfTxn *txn)
{
    return txn->base ? (WfVersion){txn->store->opening, mdb_txn_id(txn->base)} : (WfVersion){0, 0};
}

gboolean wf_txn_check(const WfTxn *txn, GError **error)
{
    if (txn->fault)
        g_propagate_error(error, g_error_copy(txn->fault));
    return !txn->fault;
}

static gboolean get_stored(WfTxn *txn, WfSlice key, WfSlice *value)
{
    if (!txn->base)
        return FALSE;
    wf_store_suspect(txn->store);
    int status = wf_checked_get(txn->base, txn->store->dbi, key, value);
    wf_store_suspect(NULL);
    if (status && status != MDB_NOTFOUND)
        wf_txn_damaged(txn, "one of its pages");
    if (status)
        *value = (WfSlice){0};
    return status == MDB_SUCCESS;
}

gboolean wf_txn_get(WfTxn *txn, WfTable table, WfSlice key, WfSlice *value)
{
    KeyBuffer buffer;
    WfSlice unwanted;
    WfPending wanted = {.key = full_key(&buffer, table, key)};
    value = value ? value : &unwanted;
    const WfPending *pending = g_tree_lookup(txn->pending, &wanted);
    if (pending) {
        *value = pending->value;
        return value->data != NULL;
    }
    return !txn->cleared[table] && get_stored(txn, wanted.key, value);
}

static void set_pending(WfTxn *txn, WfTable table, WfSlice key, const WfSlice *value)
{
    KeyBuffer buffer;
    WfSlice whole = full_key(&buffer, table, key);
    gsize size = value ? value->size : 0;
    WfPending *pending = g_malloc(sizeof *pending + size + whole.size);
    guint8 *bytes = (guint8 *)(pending + 1);
    if (size)
        memcpy(bytes, value->data, size);
    pending->value = (WfSlice){value ? bytes : NULL, size};
    pending->key = (WfSlice){memcpy(bytes + size, whole.data, whole.size), whole.size};
    g_tree_replace(txn->pending, pending, pending);
}

void wf_txn_put(WfTxn *txn, WfTable table, WfSlice key, WfSlice value)
{
    set_pending(txn, table, key, &value);
}

void wf_txn_delete(WfTxn *txn, WfTable table, WfSlice key)
{
    set_pending(txn, table, key, NULL);
}

void wf_txn_clear(WfTxn *txn, WfTable table)
{
    guint8 letter = (guint8)table;
    WfPending first = {.key = WF_SLICE(letter)};
    GTreeNode *node;
    while ((node = g_tree_lower_bound(txn->pending, &first))) {
        const WfPending *pending = g_tree_node_key(node);
        if (wf_key_table(pending->key) != letter)
            break;
        g_tree_remove(txn->pending, pending);
    }
    txn->cleared[table] = TRUE;
}

GVariant *wf_slice_record(WfSlice value, const char *type)
{
    g_autoptr(GBytes) bytes = g_bytes_new(value.data, value.size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

GVariant *wf_txn_get_record(WfTxn *txn, WfTable table, WfSlice key, const char *type)
{
    WfSlice value;
    return wf_txn_get(txn, table, key, &value) ? wf_slice_record(value, type) : NULL;
}

void wf_txn_put_record(WfTxn *txn, WfTable table, WfSlice key, GVariant *record)
{
    g_variant_ref_sink(record);
    wf_txn_put(txn, table, key, (WfSlice){g_variant_get_data(record), g_variant_get_size(record)});
    g_variant_unref(record);
}

gboolean wf_txn_unpack(WfTxn *txn, WfSlice slice, void *object, gsize size)
{
    if (slice.size != size) {
        wf_txn_damaged(txn, "a record of the wrong size");
        return FALSE;
    }
    memcpy(object, slice.data, size);
    return TRUE;
}

static WfSlice without_table(WfSlice key)
{
    return (WfSlice){(const guint8 *)key.data + 1, key.size - 1};
}

struct WfCursor {
    WfTxn *txn;
    WfTable table;
    MDB_cursor *stored; /* NULL once the stored records have run out */
    WfSlice key, value; /* the next of them */
    KeyBuffer buffer;
    WfSlice last; /* the key most recently passed, in `buffer` */
    gsize fixed;  /* so many of its first bytes are the same in every key */
};

static gboolean is_within(const WfCursor *cursor, WfSlice key)
{
    return key.size >= cursor->fixed && memcmp(key.data, cursor->buffer.bytes, cursor->fixed) == 0;
}

static void step_stored(WfCursor *cursor, MDB_cursor_op step)
{
    wf_store_suspect(cursor->txn->store);
    int status = wf_checked_step(cursor->stored, step, cursor->fixed, &cursor->key, &cursor->value);
    wf_store_suspect(NULL);
    if (status && status != MDB_NOTFOUND)
        wf_txn_damaged(cursor->txn, "one of its pages");
    if (status)
        g_clear_pointer(&cursor->stored, mdb_cursor_close);
}

static WfCursor *open_cursor(WfTxn *txn, WfTable table, WfSlice prefix, gboolean with_stored)
{
    WfCursor *cursor = g_new0(WfCursor, 1);
    cursor->txn = txn;
    cursor->table = table;
    cursor->last = full_key(&cursor->buffer, table, prefix);
    cursor->fixed = cursor->last.size;
    cursor->key = cursor->last;
    if (!txn->base || !with_stored)
        return cursor;
    if (mdb_cursor_open(txn->base, txn->store->dbi, &cursor->stored) == MDB_SUCCESS)
        step_stored(cursor, MDB_SET_RANGE);
    else
        wf_txn_damaged(txn, "one of its pages");
    return cursor;
}

WfCursor *wf_cursor_new(WfTxn *txn, WfTable table)
{
    return wf_cursor_new_within(txn, table, (WfSlice){0});
}

WfCursor *wf_cursor_new_within(WfTxn *txn, WfTable table, WfSlice prefix)
{
    return open_cursor(txn, table, prefix, !txn->cleared[table]);
}

/* The next record or deletion; where both have the key, the pending one hides the stored one. */
static gboolean next_entry(WfCursor *cursor, WfPending *entry)
{
    WfPending last = {.key = cursor->last};
    GTreeNode *node = g_tree_upper_bound(cursor->txn->pending, &last);
    const WfPending *pending = node ? g_tree_node_key(node) : NULL;
    if (pending && !is_within(cursor, pending->key))
        pending = NULL;
    if (!cursor->stored) {
        if (pending)
            *entry = *pending;
        return pending != NULL;
    }

    WfPending stored = {cursor->key, cursor->value};
    int order = pending ? wf_slice_compare(pending->key, stored.key) : 1;
    *entry = order <= 0 ? *pending : stored;
    if (order >= 0)
        step_stored(cursor, MDB_NEXT);
    return TRUE;
}

gboolean wf_cursor_next(WfCursor *cursor, WfSlice *key, WfSlice *value)
{
    WfPending entry;
    do {
        if (!next_entry(cursor, &entry))
            return FALSE;
        cursor->last = full_key(&cursor->buffer, cursor->table, without_table(entry.key));
    } while (!entry.value.data);
    if (key)
        *key = without_table(cursor->last);
    if (value)
        *value = entry.value;
    return TRUE;
}

void wf_cursor_free(WfCursor *cursor)
{
    if (cursor)
        g_clear_pointer(&cursor->stored, mdb_cursor_close);
    g_free(cursor);
}

guint wf_txn_count(WfTxn *txn, WfTable table)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, table);
    guint count = 0;
    while (wf_cursor_next(cursor, NULL, NULL))
        count++;
    return count;
}

static gboolean each_cleared(WfTxn *txn, WfTable table, WfChangeFunc visit, void *data)
{
    g_autoptr(WfCursor) cursor = open_cursor(txn, table, (WfSlice){0}, TRUE);
    for (; cursor->stored; step_stored(cursor, MDB_NEXT)) {
        WfPending stored = {cursor->key, cursor->value};
        if (!g_tree_lookup(txn->pending, &stored) &&
            !visit(table, without_table(stored.key), &stored.value, data))
            return FALSE;
    }
    return TRUE;
}

void wf_txn_each_change(WfTxn *txn, WfChangeFunc visit, void *data)
{
    for (guint table = 0; table < G_N_ELEMENTS(txn->cleared); table++)
        if (txn->cleared[table] && !each_cleared(txn, table, visit, data))
            return;

    for (GTreeNode *node = g_tree_node_first(txn->pending); node; node = g_tree_node_next(node)) {
        const WfPending *pending = g_tree_node_key(node);
        WfSlice before;
        gboolean existed = get_stored(txn, pending->key, &before);
        gboolean same = pending->value.data
                            ? existed && wf_slice_compare(before, pending->value) == 0
                            : !existed;
        if (!same && !visit(wf_key_table(pending->key), without_table(pending->key),
                            existed ? &before : NULL, data))
            return;
    }
}
