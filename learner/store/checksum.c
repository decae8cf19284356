#include "learner/store/checksum.h"

#include "learner/base/hash.h"
#include "learner/store/private.h"

/* The key has its own checksum, so that a search can step over a large record without reading its
 * value. */
typedef struct {
    guint16 key;
    guint16 value[2];
} Checksum;

/* LMDB keeps its list of free pages in database 0, where its own mdb_stat(1) reads it. Pages 0 and
 * 1 are the headers. */
#define FREE_DBI 0
#define FIRST_PAGE 2

static Checksum checksum_of(WfSlice key, WfSlice value)
{
    guint64 of_key = wf_hash(0, key.data, key.size);
    guint64 of_value = wf_hash(of_key, value.data, value.size);
    return (Checksum){(guint16)of_key, {(guint16)of_value, (guint16)(of_value >> 16)}};
}

static WfSlice without_checksum(MDB_val value)
{
    return (WfSlice){value.mv_data, value.mv_size - sizeof(Checksum)};
}

static const void *checksum_in(MDB_val value)
{
    return (const char *)value.mv_data + value.mv_size - sizeof(Checksum);
}

static gboolean is_key_sound(MDB_val key, MDB_val value)
{
    if (key.mv_size == 0 || key.mv_size > 1 + WF_KEY_MAX || value.mv_size < sizeof(Checksum))
        return FALSE;
    guint16 sum = 0;
    memcpy(&sum, checksum_in(value), sizeof sum);
    return sum == (guint16)wf_hash(0, key.mv_data, key.mv_size);
}

static gboolean is_value_sound(MDB_val key, MDB_val value)
{
    Checksum checksum = checksum_of(wf_val_slice(key), without_checksum(value));
    return memcmp(&checksum, checksum_in(value), sizeof checksum) == 0;
}

int wf_checked_put(MDB_cursor *cursor, WfSlice key, WfSlice value, unsigned flags)
{
    Checksum checksum = checksum_of(key, value);
    MDB_val key_val = wf_slice_val(key);
    MDB_val stored = {0};
    if (mdb_cursor_get(cursor, &key_val, &stored, MDB_SET) == MDB_SUCCESS &&
        stored.mv_size == value.size + sizeof checksum &&
        wf_slice_compare(without_checksum(stored), value) == 0)
        return MDB_SUCCESS;

    stored.mv_size = value.size + sizeof checksum;
    int status = mdb_cursor_put(cursor, &key_val, &stored, flags | MDB_RESERVE);
    if (!status)
        memcpy(mempcpy(stored.mv_data, value.data, value.size), &checksum, sizeof checksum);
    return status;
}

typedef struct {
    MDB_cursor *cursor;
    MDB_cursor_op step;
    gsize fixed;
    WfSlice from;
    MDB_val key, value;
} Move;

/* Checks the key of the record before the cursor. A damaged key there would lead a search astray,
 * and so hide a record. The cursor ends up where it was, if it was on a record. */
static int check_before(Move *move, gboolean at_end)
{
    MDB_val key = {0};
    MDB_val value = {0};
    int status = mdb_cursor_get(move->cursor, &key, &value, at_end ? MDB_LAST : MDB_PREV);
    if (status == MDB_NOTFOUND && !at_end)
        return mdb_cursor_get(move->cursor, &key, &value, MDB_FIRST);
    if (status)
        return MDB_CORRUPTED;
    if (!is_key_sound(key, value) || wf_slice_compare(wf_val_slice(key), move->from) >= 0)
        return MDB_CORRUPTED;
    return at_end ? MDB_NOTFOUND : mdb_cursor_get(move->cursor, &key, &value, MDB_NEXT);
}

static int make_move(Move *move)
{
    gboolean is_search = move->step == MDB_SET_RANGE;
    move->key = wf_slice_val(move->from);
    int status = mdb_cursor_get(move->cursor, &move->key, &move->value, move->step);
    if (status)
        return status == MDB_NOTFOUND && is_search ? check_before(move, TRUE) : status;
    if (!is_key_sound(move->key, move->value))
        return MDB_CORRUPTED;

    int order = wf_slice_compare(wf_val_slice(move->key), move->from);
    if (order < 0 || (order == 0 && !is_search))
        return MDB_CORRUPTED;
    if (order > 0 && is_search && (status = check_before(move, FALSE)))
        return status;
    if (move->key.mv_size < move->fixed ||
        memcmp(move->key.mv_data, move->from.data, move->fixed) != 0)
        return MDB_NOTFOUND;
    return is_value_sound(move->key, move->value) ? MDB_SUCCESS : MDB_CORRUPTED;
}

int wf_checked_step(MDB_cursor *cursor, MDB_cursor_op step, gsize fixed, WfSlice *key,
                    WfSlice *value)
{
    Move move = {.cursor = cursor, .step = step, .fixed = fixed, .from = *key};
    int status = make_move(&move);
    if (!status) {
        *key = wf_val_slice(move.key);
        *value = without_checksum(move.value);
    }
    return status;
}

int wf_checked_get(MDB_txn *txn, MDB_dbi dbi, WfSlice key, WfSlice *value)
{
    MDB_cursor *cursor = NULL;
    WfSlice found = key;
    int status = mdb_cursor_open(txn, dbi, &cursor);
    if (!status)
        status = wf_checked_step(cursor, MDB_SET_RANGE, key.size, &found, value);
    mdb_cursor_close(cursor);
    return !status && found.size != key.size ? MDB_NOTFOUND : status;
}

/* A list is its length and then the numbers of its pages, falling. Adds the length to `pages`. */
static gboolean is_list_of_pages(MDB_val list, size_t last_page, size_t *pages)
{
    const char *at = list.mv_data;
    size_t count = 0;
    if (list.mv_size < sizeof count)
        return FALSE;
    memcpy(&count, at, sizeof count);
    if (count >= list.mv_size / sizeof count)
        return FALSE;
    *pages += count;
    for (size_t above = last_page + 1, page = 0; count > 0; count--, above = page) {
        at += sizeof page;
        memcpy(&page, at, sizeof page);
        if (page >= above || page < FIRST_PAGE)
            return FALSE;
    }
    return TRUE;
}

static size_t pages_of(const MDB_stat *tree)
{
    return tree->ms_branch_pages + tree->ms_leaf_pages + tree->ms_overflow_pages;
}

int wf_free_pages_check(MDB_txn *txn, MDB_dbi dbi)
{
    MDB_envinfo info;
    MDB_stat records = {0};
    MDB_stat lists = {0};
    MDB_cursor *cursor = NULL;
    mdb_env_info(mdb_txn_env(txn), &info);
    int status = mdb_stat(txn, dbi, &records);
    if (!status)
        status = mdb_stat(txn, FREE_DBI, &lists);
    if (!status)
        status = mdb_cursor_open(txn, FREE_DBI, &cursor);

    size_t pages = FIRST_PAGE + pages_of(&records) + pages_of(&lists);
    MDB_val key = {0};
    MDB_val list = {0};
    for (size_t left = lists.ms_entries; !status && left > 0; left--)
        if (mdb_cursor_get(cursor, &key, &list, MDB_NEXT) != MDB_SUCCESS ||
            key.mv_size != sizeof(size_t) || !is_list_of_pages(list, info.me_last_pgno, &pages))
            status = MDB_CORRUPTED;
    mdb_cursor_close(cursor);
    /* New pages go after the last one, so the header must not put that too early. */
    return !status && pages > info.me_last_pgno + 1 ? MDB_CORRUPTED : status;
}
