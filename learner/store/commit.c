/* Writing a transaction's changes to disk. */
#include "learner/store/private.h"

#include "learner/store/checksum.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* These estimates are generous. A record can take twice its size in pages, and some more bytes in
 * the pages above it. */
#define PAGE_BYTES_PER_BYTE 3
#define PAGE_BYTES_PER_RECORD 64
#define MAP_SLACK ((gsize)4 << 20)

/* The largest map that the commit can need, assuming that every stored page is copied. It costs
 * only address space, not memory or disk. */
static gsize map_needed(WfTxn *txn, MDB_env *env)
{
    gsize size = 2 * wf_env_used(env) + MAP_SLACK;
    for (GTreeNode *node = g_tree_node_first(txn->pending); node; node = g_tree_node_next(node)) {
        const WfPending *pending = g_tree_node_key(node);
        size +=
            PAGE_BYTES_PER_BYTE * (pending->key.size + pending->value.size) + PAGE_BYTES_PER_RECORD;
    }
    return size - size % (MAP_SLACK / 4);
}

/* Deletes the table's stored records, except those that this commit writes again. If such a record
 * is unchanged, its page then need not be written. */
static int clear_table(WfTxn *txn, MDB_cursor *cursor, guint8 table)
{
    MDB_val key = wf_slice_val(WF_SLICE(table));
    MDB_val value;
    int status = mdb_cursor_get(cursor, &key, &value, MDB_SET_RANGE);
    while (!status && wf_key_table(wf_val_slice(key)) == table) {
        WfPending stored = {.key = wf_val_slice(key)};
        if (!g_tree_lookup(txn->pending, &stored))
            status = mdb_cursor_del(cursor, 0);
        if (!status)
            status = mdb_cursor_get(cursor, &key, &value, MDB_NEXT);
    }
    return status == MDB_NOTFOUND ? MDB_SUCCESS : status;
}

static int write_pending(MDB_cursor *cursor, const WfPending *pending)
{
    if (pending->value.data)
        return wf_checked_put(cursor, pending->key, pending->value, 0);
    MDB_val key = wf_slice_val(pending->key);
    MDB_val value;
    int status = mdb_cursor_get(cursor, &key, &value, MDB_SET);
    if (status)
        return status == MDB_NOTFOUND ? MDB_SUCCESS : status;
    return mdb_cursor_del(cursor, 0);
}

static int write_all(WfTxn *txn, MDB_txn *writer)
{
    MDB_cursor *cursor = NULL; /* it ends with the writer */
    MDB_dbi dbi = 0;
    int status = mdb_dbi_open(writer, NULL, 0, &dbi);
    if (!status)
        status = mdb_cursor_open(writer, dbi, &cursor);
    for (guint table = 0; table < G_N_ELEMENTS(txn->cleared) && !status; table++)
        if (txn->cleared[table])
            status = clear_table(txn, cursor, (guint8)table);

    /* Each change is freed once LMDB has its copy. */
    GTreeNode *node;
    while (!status && (node = g_tree_node_first(txn->pending))) {
        const WfPending *pending = g_tree_node_key(node);
        status = write_pending(cursor, pending);
        g_tree_remove(txn->pending, pending);
    }
    return status;
}

/* If LMDB frees the last page in the commit that made it, it never writes that page, and a sound
 * file would look truncated. So we first make the file longer than the commit can need, and cut it
 * to its true length afterwards. */
static int commit_to(WfTxn *txn, MDB_env *env)
{
    gsize needed = map_needed(txn, env);
    MDB_txn *writer = NULL;
    int fd = -1;
    int status = mdb_env_get_fd(env, &fd);
    if (!status)
        status = mdb_env_set_mapsize(env, needed);
    if (!status)
        status = mdb_txn_begin(env, NULL, 0, &writer);
    if (status)
        return status;

    status = ftruncate(fd, (off_t)needed) < 0 ? errno : write_all(txn, writer);
    if (status)
        mdb_txn_abort(writer);
    else
        status = mdb_txn_commit(writer);
    G_GNUC_UNUSED int harmless = ftruncate(fd, (off_t)wf_env_used(env));
    return status;
}

/* A new store is written under another name and renamed when it is complete, so a crash never
 * leaves half a store. */
static int create(WfTxn *txn)
{
    guint32 format = WF_STORE_FORMAT;
    wf_txn_put(txn, WF_TABLE_META, wf_slice_text("format"), WF_SLICE(format));

    g_autofree char *draft = g_strconcat(txn->store->file, ".new", NULL);
    MDB_env *env = NULL;
    unlink(draft);
    int status = mdb_env_create(&env);
    if (!status)
        status = mdb_env_open(env, draft, MDB_NOSUBDIR | MDB_NOLOCK, 0600);
    if (!status)
        status = commit_to(txn, env);
    mdb_env_close(env);
    /* A lock file that is left over from an earlier data file would name a transaction that the new
     * one never had. */
    unlink(txn->store->lock_file);
    if (!status && (rename(draft, txn->store->file) < 0 || fsync(txn->lock.fd) < 0))
        status = errno;
    if (status)
        unlink(draft);
    return status;
}

static int update(WfTxn *txn)
{
    WfStore *store = txn->store;
    g_rw_lock_writer_lock(&store->map_lock);
    /* Frees the slots of readers that were killed. Otherwise LMDB could never reuse a page
     * again. */
    int status = mdb_reader_check(store->env, NULL);
    wf_store_suspect(store);
    if (!status)
        status = commit_to(txn, store->env);
    wf_store_suspect(NULL);
    g_rw_lock_writer_unlock(&store->map_lock);
    return status;
}

static gboolean pass_over(G_GNUC_UNUSED WfTable table, G_GNUC_UNUSED WfSlice key,
                          G_GNUC_UNUSED const WfSlice *before, G_GNUC_UNUSED void *data)
{
    return TRUE;
}

/* LMDB can safely read a damaged page, but changing one could spread the damage. So every page that
 * the commit will change is read and checked first. */
static void check_pages(WfTxn *txn)
{
    wf_txn_each_change(txn, pass_over, NULL);
    wf_store_suspect(txn->store);
    int status = wf_free_pages_check(txn->base, txn->store->dbi);
    wf_store_suspect(NULL);
    if (status)
        wf_txn_damaged(txn, "its list of free pages");
}

gboolean wf_txn_commit(WfTxn *txn, GError **error)
{
    g_assert(txn->lock.fd >= 0);
    if (txn->base)
        check_pages(txn);
    if (!wf_txn_check(txn, error))
        return FALSE;
    WfStore *store = txn->store;
    wf_store_end_read(store, g_steal_pointer(&txn->base));

    gboolean is_new = !store->env;
    int status = is_new ? create(txn) : update(txn);
    if (status)
        return wf_store_fail_writing(store, status, error);
    return !is_new || wf_store_attach(store, error);
}
