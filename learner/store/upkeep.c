#include "learner/store/upkeep.h"

#include "learner/error.h"
#include "learner/store/checksum.h"
#include "learner/store/private.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

/* LMDB keeps a transaction's pages in memory, so the copy is committed in pieces of this size. */
#define PIECE_BYTES ((gsize)16 << 20)

#define WASTE_LEAST ((gsize)16 << 20)
#define WALK_DESCRIPTORS 16

/* Goes on after `key`, and returns MDB_NOTFOUND after the last record. */
static int copy_piece(MDB_cursor *from, WfSlice *key, MDB_env *to)
{
    MDB_cursor *end = NULL; /* it ends with the writer */
    MDB_txn *writer = NULL;
    MDB_dbi dbi = 0;
    int status = mdb_txn_begin(to, NULL, 0, &writer);
    if (status)
        return status;
    status = mdb_dbi_open(writer, NULL, 0, &dbi);
    if (!status)
        status = mdb_cursor_open(writer, dbi, &end);
    for (gsize size = 0; !status && size < PIECE_BYTES;) {
        WfSlice value = {0};
        status = wf_checked_step(from, MDB_NEXT, 0, key, &value);
        size += key->size + value.size;
        if (!status)
            status = wf_checked_put(end, *key, value, MDB_APPEND);
    }
    if (status && status != MDB_NOTFOUND) {
        mdb_txn_abort(writer);
        return status;
    }
    int committed = mdb_txn_commit(writer);
    return committed ? committed : status;
}

/* The records are copied one by one. mdb_env_copy2() would copy whole pages, including the remains
 * of deleted records between the live ones. */
static int copy_records(const WfTxn *txn, const char *draft)
{
    MDB_env *env = NULL;
    MDB_cursor *cursor = NULL;
    int fd = -1;
    int status = mdb_env_create(&env);
    if (!status)
        status = mdb_env_set_mapsize(env, 2 * wf_env_used(txn->store->env) + PIECE_BYTES);
    if (!status)
        status = mdb_env_open(env, draft, MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOSYNC, 0600);
    if (!status)
        status = mdb_cursor_open(txn->base, txn->store->dbi, &cursor);
    WfSlice key = wf_slice_text("");
    while (!status)
        status = copy_piece(cursor, &key, env);
    if (status == MDB_NOTFOUND)
        status = mdb_env_get_fd(env, &fd);
    if (!status && (ftruncate(fd, (off_t)wf_env_used(env)) < 0 || fsync(fd) < 0))
        status = errno;
    g_clear_pointer(&cursor, mdb_cursor_close);
    mdb_env_close(env);
    return status;
}

gboolean wf_store_compact(WfStore *store, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(store, WF_TXN_WRITE, error);
    if (!txn)
        return FALSE;
    g_assert(txn->base);
    g_autofree char *draft = g_strconcat(store->file, ".new", NULL);
    unlink(draft);
    wf_store_suspect(store);
    int status = copy_records(txn, draft);
    wf_store_suspect(NULL);
    wf_store_end_read(store, g_steal_pointer(&txn->base));
    if (!status)
        status = wf_store_replace_files(store, draft);
    if (!status && fsync(txn->lock.fd) < 0)
        status = errno;
    if (!status)
        return wf_store_attach(store, error);
    unlink(draft);
    return wf_store_fail_writing(store, status, error);
}

gboolean wf_store_is_wasteful(const WfStore *store)
{
    MDB_stat stat;
    if (!store->env || mdb_env_stat(store->env, &stat) != MDB_SUCCESS)
        return FALSE;
    gsize live =
        (stat.ms_branch_pages + stat.ms_leaf_pages + stat.ms_overflow_pages) * stat.ms_psize;
    return wf_env_used(store->env) > live + MAX(live / 2, WASTE_LEAST);
}

gboolean wf_store_rename(const char *directory, const char *to, GError **error)
{
    WfStore unopened = {.directory = (char *)directory};
    WfWriterLock lock = {.fd = -1};
    if (!wf_writer_lock(&unopened, &lock, error))
        return FALSE;
    /* rename() fails if `to` is a directory with anything in it, so no store is ever replaced. */
    gboolean ok = rename(directory, to) == 0 ||
                  wf_fail_errno(error, errno, "cannot rename %s to %s", directory, to);
    wf_writer_unlock(&unopened, &lock);
    return ok;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static gboolean remove_tree(const char *path, GError **error)
{
    return nftw(path, remove_entry, WALK_DESCRIPTORS, FTW_DEPTH | FTW_PHYS) == 0 ||
           errno == ENOENT || wf_fail_errno(error, errno, "cannot remove %s", path);
}

gboolean wf_store_remove(const char *directory, GError **error)
{
    /* The directory is first renamed to a name that no mailbox can have, so that the store
     * disappears in one step. */
    g_autofree char *parent = g_path_get_dirname(directory);
    g_autofree char *entry = g_path_get_basename(directory);
    g_autofree char *doomed = g_strconcat(parent, "/.removed-", entry, NULL);
    return remove_tree(doomed, error) && wf_store_rename(directory, doomed, error) &&
           remove_tree(doomed, error);
}
