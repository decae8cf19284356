#include "learner/method/weights.h"

#include "learner/text/key-index.h"

/* Rows are made in blocks, so that they never move. */
#define BLOCK_ROWS 256

struct WfWeights {
    WfTable table;
    WfKeyIndex index;
    GPtrArray *blocks;
};

WfWeights *wf_weights_new(WfTable table)
{
    WfWeights *weights = g_new(WfWeights, 1);
    weights->table = table;
    wf_key_index_init(&weights->index, BLOCK_ROWS);
    weights->blocks = g_ptr_array_new_with_free_func(g_free);
    return weights;
}

static WfRow *row_at(const WfWeights *weights, gsize place)
{
    return (WfRow *)g_ptr_array_index(weights->blocks, place / BLOCK_ROWS) + place % BLOCK_ROWS;
}

void wf_weights_free(WfWeights *weights)
{
    if (!weights)
        return;
    for (gsize place = 0; place < weights->index.used; place++)
        g_free(row_at(weights, place)->cells);
    g_ptr_array_unref(weights->blocks);
    wf_key_index_clear(&weights->index);
    g_free(weights);
}

/* A stored row is its count of examples, then its cells. */
static void decode(WfRow *row, WfTxn *txn, WfSlice value)
{
    if (value.size % sizeof(WfCell) != sizeof row->examples) {
        wf_txn_damaged(txn, "the model's weights");
        return;
    }
    memcpy(&row->examples, value.data, sizeof row->examples);
    row->count = value.size / sizeof(WfCell);
    row->cells =
        g_memdup2((const char *)value.data + sizeof row->examples, row->count * sizeof(WfCell));
}

WfRow *wf_weights_row(WfWeights *weights, WfTxn *txn, guint64 key)
{
    guint32 number = wf_key_index_get(&weights->index, key);
    if (number)
        return row_at(weights, number - 1);

    gsize place = weights->index.used;
    if (place % BLOCK_ROWS == 0)
        g_ptr_array_add(weights->blocks, g_new(WfRow, BLOCK_ROWS));
    wf_key_index_add(&weights->index, key, (guint32)place + 1);
    WfRow *row = row_at(weights, place);
    *row = (WfRow){.key = key};
    guint64 stored_key = GUINT64_TO_BE(key);
    WfSlice value;
    if (wf_txn_get(txn, weights->table, WF_SLICE(stored_key), &value))
        decode(row, txn, value);
    return row;
}

gboolean wf_row_next(WfTxn *txn, WfCursor *cursor, WfRow *row)
{
    WfSlice key;
    WfSlice value;
    g_free(row->cells);
    *row = (WfRow){0};
    if (!wf_cursor_next(cursor, &key, &value) ||
        !wf_txn_unpack(txn, key, &row->key, sizeof row->key))
        return FALSE;
    row->key = GUINT64_FROM_BE(row->key);
    decode(row, txn, value);
    return TRUE;
}

guint wf_weights_in_memory(const WfWeights *weights)
{
    return (guint)weights->index.used;
}

void wf_weights_save(WfWeights *weights, WfTxn *txn)
{
    g_autoptr(GByteArray) record = g_byte_array_new();
    for (gsize place = 0; place < weights->index.used; place++) {
        WfRow *row = row_at(weights, place);
        guint64 key = GUINT64_TO_BE(row->key);
        if (!row->changed)
            continue;
        row->changed = FALSE;
        if (row->examples == 0 && row->count == 0) {
            wf_txn_delete(txn, weights->table, WF_SLICE(key));
            continue;
        }
        g_byte_array_set_size(record, 0);
        g_byte_array_append(record, (const guint8 *)&row->examples, sizeof row->examples);
        g_byte_array_append(record, (const guint8 *)row->cells, row->count * sizeof(WfCell));
        wf_txn_put(txn, weights->table, WF_SLICE(key), (WfSlice){record->data, record->len});
    }
}

/* The folder's cell, or where it would go. A common word has a cell for nearly every folder. */
static guint place_of(const WfRow *row, guint32 folder)
{
    guint place = 0;
    for (guint left = row->count; left > 0; left /= 2)
        place += row->cells[place + left / 2].folder < folder ? left - left / 2 : 0;
    return place;
}

gint32 wf_row_weight(const WfRow *row, guint32 folder)
{
    guint place = place_of(row, folder);
    return place < row->count && row->cells[place].folder == folder ? row->cells[place].weight : 0;
}

void wf_row_add_weight(WfRow *row, guint32 folder, gint32 amount)
{
    if (amount == 0)
        return;
    row->changed = TRUE;
    guint place = place_of(row, folder);
    if (place == row->count || row->cells[place].folder != folder) {
        row->cells = g_renew(WfCell, row->cells, row->count + 1);
        memmove(row->cells + place + 1, row->cells + place, (row->count - place) * sizeof(WfCell));
        row->cells[place] = (WfCell){folder, 0};
        row->count++;
    }
    /* The sum is done in unsigned numbers, so that subtracting undoes it even if it overflowed. */
    WfCell *cell = &row->cells[place];
    cell->weight = (gint32)((guint32)cell->weight + (guint32)amount);
    if (cell->weight == 0) {
        row->count--;
        memmove(cell, cell + 1, (row->count - place) * sizeof(WfCell));
    }
}

void wf_row_add_examples(WfRow *row, int amount)
{
    row->examples += (guint32)amount;
    row->changed = TRUE;
}
