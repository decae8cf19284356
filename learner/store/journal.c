#include "learner/store/journal.h"

#define ACTION_TYPE "(xsay)"

/* In WF_TABLE_META: the highest number that an action has had. */
#define LAST_NUMBER_KEY "last action"

/* The journal keeps at most this many bytes of old model records for the actions before the newest.
 * An action whose records were dropped is undone by learning the old labels again. */
#define OLD_MODELS_MAX ((gsize)4 << 20)

/* A list of old records is, for each, this header, its key and its value. */
typedef struct {
    guint8 table;
    guint8 existed;
    guint16 key_size;
    guint32 value_size;
} Image;

typedef struct {
    GByteArray *given, *derived;
} Images;

static gboolean keep_image(WfTable table, WfSlice key, const WfSlice *before, void *data)
{
    Images *images = data;
    if (!wf_table_is_given(table) && !wf_table_is_derived(table))
        return TRUE;
    GByteArray *list = wf_table_is_given(table) ? images->given : images->derived;
    Image image = {(guint8)table, before != NULL, (guint16)key.size,
                   before ? (guint32)before->size : 0};
    g_byte_array_append(list, (const guint8 *)&image, sizeof image);
    g_byte_array_append(list, key.data, image.key_size);
    if (before)
        g_byte_array_append(list, before->data, image.value_size);
    return TRUE;
}

static void each_image(WfTxn *txn, WfSlice list, WfChangeFunc visit, void *data)
{
    const guint8 *at = list.data;
    for (gsize left = list.size; left > 0;) {
        Image image = {0};
        memcpy(&image, at, MIN(left, sizeof image));
        gsize size = sizeof image + image.key_size + (gsize)image.value_size;
        if (size > left || image.key_size == 0 || image.key_size > WF_KEY_MAX) {
            wf_txn_damaged(txn, "the history");
            return;
        }
        WfSlice key = {at + sizeof image, image.key_size};
        WfSlice value = {at + sizeof image + image.key_size, image.value_size};
        visit(image.table, key, image.existed ? &value : NULL, data);
        at += size;
        left -= size;
    }
}

static void delete_action(WfTxn *txn, WfSlice key)
{
    wf_txn_delete(txn, WF_TABLE_JOURNAL, key);
    wf_txn_delete(txn, WF_TABLE_GIVEN_BEFORE, key);
    wf_txn_delete(txn, WF_TABLE_DERIVED_BEFORE, key);
}

guint32 wf_journal_last_number(WfTxn *txn)
{
    guint32 retired = 0;
    guint32 newest = wf_key_falling(0);
    WfSlice slice;
    if (wf_txn_get(txn, WF_TABLE_META, wf_slice_text(LAST_NUMBER_KEY), &slice))
        wf_txn_unpack(txn, slice, &retired, sizeof retired);
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_JOURNAL);
    if (wf_cursor_next(cursor, &slice, NULL))
        wf_txn_unpack(txn, slice, &newest, sizeof newest);
    return MAX(retired, wf_key_falling(newest));
}

/* Called before the newest action is removed. If its number were given to another, an Undo button
 * on a page that was shown earlier would reverse that other one. */
static void retire_numbers(WfTxn *txn)
{
    guint32 last = wf_journal_last_number(txn);
    wf_txn_put(txn, WF_TABLE_META, wf_slice_text(LAST_NUMBER_KEY), WF_SLICE(last));
}

/* Drops the oldest actions and models, to make room for one more. */
static void make_room(WfTxn *txn)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_JOURNAL);
    gsize old_models = 0;
    WfSlice key;
    for (guint kept = 1; wf_cursor_next(cursor, &key, NULL); kept++) {
        WfSlice model;
        if (wf_txn_get(txn, WF_TABLE_DERIVED_BEFORE, key, &model))
            old_models += model.size;
        if (kept >= WF_JOURNAL_LENGTH)
            delete_action(txn, key);
        else if (old_models > OLD_MODELS_MAX)
            wf_txn_delete(txn, WF_TABLE_DERIVED_BEFORE, key);
    }
}

gboolean wf_journal_commit(WfTxn *txn, const char *description, const WfId *message, GError **error)
{
    Images images = {g_byte_array_new(), g_byte_array_new()};
    wf_txn_each_change(txn, keep_image, &images);
    if (images.given->len > 0) {
        guint32 key = wf_key_falling(wf_journal_last_number(txn) + 1);
        make_room(txn);
        g_autofree char *text = g_utf8_make_valid(description, -1);
        GVariant *id = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, message,
                                                 message ? sizeof *message : 0, 1);
        wf_txn_put_record(txn, WF_TABLE_JOURNAL, WF_SLICE(key),
                          g_variant_new("(xs@ay)", g_get_real_time() / G_USEC_PER_SEC, text, id));
        wf_txn_put(txn, WF_TABLE_GIVEN_BEFORE, WF_SLICE(key),
                   (WfSlice){images.given->data, images.given->len});
        wf_txn_put(txn, WF_TABLE_DERIVED_BEFORE, WF_SLICE(key),
                   (WfSlice){images.derived->data, images.derived->len});
    } else if (images.derived->len > 0) {
        wf_journal_drop_models(txn);
    }
    g_byte_array_unref(images.given);
    g_byte_array_unref(images.derived);
    return wf_txn_commit(txn, error);
}

static gboolean find_derived(WfTable table, G_GNUC_UNUSED WfSlice key,
                             G_GNUC_UNUSED const WfSlice *before, void *found)
{
    *(gboolean *)found = wf_table_is_derived(table);
    return !wf_table_is_derived(table);
}

gboolean wf_journal_commit_unrecorded(WfTxn *txn, GError **error)
{
    gboolean model_changed = FALSE;
    wf_txn_each_change(txn, find_derived, &model_changed);
    if (model_changed)
        wf_journal_drop_models(txn);
    return wf_txn_commit(txn, error);
}

static void clear_action(void *action)
{
    g_free(((WfJournalEntry *)action)->description);
}

GArray *wf_journal_list(WfTxn *txn)
{
    GArray *actions = g_array_new(FALSE, FALSE, sizeof(WfJournalEntry));
    g_array_set_clear_func(actions, clear_action);
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_JOURNAL);
    WfSlice key;
    WfSlice value;
    guint32 number;
    while (wf_cursor_next(cursor, &key, &value) &&
           wf_txn_unpack(txn, key, &number, sizeof number)) {
        g_autoptr(GVariant) record = wf_slice_record(value, ACTION_TYPE);
        g_autoptr(GVariant) id = NULL;
        WfJournalEntry action = {.number = wf_key_falling(number)};
        g_variant_get(record, "(xs@ay)", &action.time, &action.description, &id);
        action.has_message = g_variant_get_size(id) == sizeof action.message;
        if (action.has_message)
            g_variant_store(id, &action.message);
        g_array_append_val(actions, action);
    }
    return actions;
}

void wf_journal_each_given(WfTxn *txn, WfChangeFunc visit, void *data)
{
    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_GIVEN_BEFORE);
    WfSlice list;
    while (wf_cursor_next(cursor, NULL, &list))
        each_image(txn, list, visit, data);
}

typedef struct {
    WfTable table;
    gboolean found;
} TableSearch;

static gboolean find_table(WfTable table, G_GNUC_UNUSED WfSlice key,
                           G_GNUC_UNUSED const WfSlice *before, void *data)
{
    TableSearch *search = data;
    search->found |= table == search->table;
    return TRUE;
}

gboolean wf_journal_changed(WfTxn *txn, guint32 number, WfTable table)
{
    guint32 key = wf_key_falling(number);
    TableSearch search = {table, FALSE};
    WfSlice list;
    if (wf_txn_get(txn, WF_TABLE_GIVEN_BEFORE, WF_SLICE(key), &list))
        each_image(txn, list, find_table, &search);
    return search.found;
}

void wf_journal_drop_models(WfTxn *txn)
{
    wf_txn_clear(txn, WF_TABLE_DERIVED_BEFORE);
}

void wf_journal_clear(WfTxn *txn)
{
    retire_numbers(txn);
    wf_txn_clear(txn, WF_TABLE_JOURNAL);
    wf_txn_clear(txn, WF_TABLE_GIVEN_BEFORE);
    wf_journal_drop_models(txn);
}

gboolean wf_journal_put_back(WfTable table, WfSlice key, const WfSlice *before, void *txn)
{
    if (before)
        wf_txn_put(txn, table, key, *before);
    else
        wf_txn_delete(txn, table, key);
    return TRUE;
}

gboolean wf_journal_has_model(WfTxn *txn, guint32 number)
{
    guint32 key = wf_key_falling(number);
    return wf_txn_get(txn, WF_TABLE_DERIVED_BEFORE, WF_SLICE(key), NULL);
}

void wf_journal_take(WfTxn *txn, guint32 number, WfChangeFunc restore, void *data)
{
    guint32 key = wf_key_falling(number);
    WfSlice list;
    if (wf_txn_get(txn, WF_TABLE_GIVEN_BEFORE, WF_SLICE(key), &list))
        each_image(txn, list, restore, data);
    if (wf_txn_get(txn, WF_TABLE_DERIVED_BEFORE, WF_SLICE(key), &list))
        each_image(txn, list, wf_journal_put_back, txn);
    retire_numbers(txn);
    delete_action(txn, WF_SLICE(key));
}
