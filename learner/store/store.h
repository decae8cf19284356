/* One mailbox's LMDB environment, seen as ordered tables.
 *
 * A transaction reads one unchanging state of the store and keeps its own changes in memory until
 * it commits. So a change cannot fail half-way, a trial is a transaction that is never committed,
 * and a store that does not exist is simply an empty one. */
#pragma once

#include "learner/store/tables.h"

#include <string.h>

typedef struct WfStore WfStore;
typedef struct WfTxn WfTxn;

/* Bytes with no particular alignment. A slice that a transaction returns is valid until the
 * transaction ends or writes that key. */
typedef struct {
    const void *data;
    gsize size;
} WfSlice;

#define WF_DATA_FILE "data.mdb"
#define WF_KEY_MAX 500
#define WF_SLICE(object) ((WfSlice){&(object), sizeof(object)})

static inline WfSlice wf_slice_text(const char *text)
{
    return (WfSlice){text, strlen(text)};
}

/* Creates nothing. Refuses a store that is damaged or of a newer format. */
WfStore *wf_store_open(const char *directory, gboolean writable, GError **error);
void wf_store_free(WfStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfStore, wf_store_free)

const char *wf_store_directory(const WfStore *store);
gboolean wf_store_exists(const WfStore *store);

/* FALSE when the file on disk is no longer the whole of the one that was opened or, for a store
 * that is only read, has been written to since. */
gboolean wf_store_is_current(const WfStore *store);

/* How long a writer waits for others. */
void wf_store_set_lock_timeout(WfStore *store, guint seconds);

/* Takes another of the store's locks as flock(2) does. If a lock timeout was set and runs out, it
 * fails with EWOULDBLOCK. */
int wf_store_flock(const WfStore *store, int fd);

/* Gives back the memory in which the pages that have been read are mapped. No transaction may be
 * under way in this thread. */
void wf_store_drop_pages(WfStore *store);

/* Bytes on disk. */
guint64 wf_store_size(const WfStore *store);

typedef enum {
    WF_TXN_READ,  /* never waits; may be changed, but not committed */
    WF_TXN_WRITE, /* waits for other writers, then fails with WF_ERROR_BUSY */
} WfTxnMode;

/* A thread may have only one transaction on a store at a time, and must end it itself. With a NULL
 * `store`, the transaction starts empty and is stored nowhere. */
WfTxn *wf_txn_begin(WfStore *store, WfTxnMode mode, GError **error);

/* Drops whatever was not committed. */
void wf_txn_free(WfTxn *txn);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfTxn, wf_txn_free)

/* Makes the changes durable, all or none, and creates the store if need be. Only wf_txn_free() may
 * follow. Changes to a mailbox go through journal.h instead. */
gboolean wf_txn_commit(WfTxn *txn, GError **error);

/* Equal versions, within a process, mean the same store in the same state. */
typedef struct {
    guint64 opening, commit;
} WfVersion;
WfVersion wf_txn_version(const WfTxn *txn);

/* A record that cannot be read is treated as missing, and wf_txn_damaged() marks the transaction. A
 * marked transaction refuses to commit, and a reader must call wf_txn_check() before it trusts its
 * results. */
void wf_txn_damaged(WfTxn *txn, const char *what);
gboolean wf_txn_check(const WfTxn *txn, GError **error);

/* `value` may be NULL. */
gboolean wf_txn_get(WfTxn *txn, WfTable table, WfSlice key, WfSlice *value);
void wf_txn_put(WfTxn *txn, WfTable table, WfSlice key, WfSlice value);
void wf_txn_delete(WfTxn *txn, WfTable table, WfSlice key);
void wf_txn_clear(WfTxn *txn, WfTable table);

/* Records as GVariant. Putting sinks a floating reference; getting gives NULL for none. */
GVariant *wf_txn_get_record(WfTxn *txn, WfTable table, WfSlice key, const char *type);
void wf_txn_put_record(WfTxn *txn, WfTable table, WfSlice key, GVariant *record);
GVariant *wf_slice_record(WfSlice value, const char *type);

/* Walks a table in the order of its keys. The table may be changed on the way. */
typedef struct WfCursor WfCursor;
WfCursor *wf_cursor_new(WfTxn *txn, WfTable table);

/* The same, for only the keys that start with `prefix`. No key may be equal to the prefix. */
WfCursor *wf_cursor_new_within(WfTxn *txn, WfTable table, WfSlice prefix);

gboolean wf_cursor_next(WfCursor *cursor, WfSlice *key, WfSlice *value);
void wf_cursor_free(WfCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfCursor, wf_cursor_free)

/* The number of records in the table. It has to walk through them all. */
guint wf_txn_count(WfTxn *txn, WfTable table);

/* Calls `visit`, until it returns FALSE, for each stored record that a commit would change.
 * `before` is NULL for a new record. It must not change the transaction. */
typedef gboolean (*WfChangeFunc)(WfTable table, WfSlice key, const WfSlice *before, void *data);
void wf_txn_each_change(WfTxn *txn, WfChangeFunc visit, void *data);

/* Turn a number into a key that sorts in rising or in falling order. Applied to a key, each gives
 * the number back. */
static inline guint32 wf_key_rising(guint32 number)
{
    return GUINT32_TO_BE(number);
}

static inline guint32 wf_key_falling(guint32 number)
{
    return ~GUINT32_TO_BE(number);
}

/* For a time that was read from a record or a dump. It is kept before the year 9999, so that it has
 * a date in every zone and sums of times do not overflow. */
static inline gint64 wf_time_clamp(gint64 time)
{
    return CLAMP(time, 0, G_GINT64_CONSTANT(253370764800));
}

/* Copies a slice of exactly `size` bytes; any other size is damage. */
gboolean wf_txn_unpack(WfTxn *txn, WfSlice slice, void *object, gsize size);
