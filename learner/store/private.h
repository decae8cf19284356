/* Shared by the files that call LMDB. */
#pragma once

#include "learner/store/store.h"

#include <lmdb.h>
#include <sys/stat.h>

struct WfStore {
    char *directory;
    char *file, *lock_file;
    char *crash_message; /* made beforehand, since a signal handler cannot */
    gboolean writable;
    guint lock_timeout; /* seconds; 0 unless it was set */
    MDB_env *env;       /* NULL while the store does not exist */
    MDB_dbi dbi;        /* the unnamed database, which holds every table */
    struct stat opened;
    ino_t lock_inode; /* 0 if there is no lock file */
    gboolean existed; /* at any time since it was opened */
    guint64 opening;
    GRWLock map_lock; /* shared by transactions, since the map may move only when there is none */
};

/* A change that is not yet committed. Its key starts with the table's letter. */
typedef struct {
    WfSlice key;
    WfSlice value; /* no data: deleted */
} WfPending;

typedef struct {
    int fd; /* -1: not held */
    gboolean made_parent;
} WfWriterLock;

struct WfTxn {
    WfStore *store;
    MDB_txn *base; /* NULL when there is nothing stored */
    GTree *pending;
    guint8 cleared[G_MAXUINT8 + 1];
    WfWriterLock lock;
    GError *fault;
};

/* Call it with the store before LMDB follows its pages, and with NULL afterwards (damage.h). */
void wf_store_suspect(const WfStore *store);

gboolean wf_store_fail(const WfStore *store, int status, GError **error);
gboolean wf_store_fail_writing(const WfStore *store, int status, GError **error);

/* Opens the environment if it has come to exist, or again if it has been replaced. */
gboolean wf_store_attach(WfStore *store, GError **error);

/* The same for the holder of the writer's lock, who must start from the very newest state. */
gboolean wf_store_attach_writer(WfStore *store, GError **error);

/* Removes the lock file and, given a `draft`, renames that to be the data file. Only the holder of
 * the writer's lock may call it. Processes that have the old files open go on reading them. Returns
 * 0 or an errno. */
int wf_store_replace_files(const WfStore *store, const char *draft);

/* Begins and ends reading; `*base` is NULL for a store that does not exist. */
gboolean wf_store_begin_read(WfStore *store, MDB_txn **base, GError **error);
void wf_store_end_read(WfStore *store, MDB_txn *base);

/* How many bytes of the file the newest state uses. */
gsize wf_env_used(MDB_env *env);

/* Lets in one writer at a time. LMDB's own lock would not do: it cannot be held while the map grows
 * or before the store exists, and a wait for it cannot time out. */
gboolean wf_writer_lock(const WfStore *store, WfWriterLock *lock, GError **error);
void wf_writer_unlock(const WfStore *store, WfWriterLock *lock);

int wf_slice_compare(WfSlice a, WfSlice b);

static inline MDB_val wf_slice_val(WfSlice slice)
{
    return (MDB_val){slice.size, (void *)slice.data};
}

static inline WfSlice wf_val_slice(MDB_val val)
{
    return (WfSlice){val.mv_data, val.mv_size};
}

static inline guint8 wf_key_table(WfSlice key)
{
    return *(const guint8 *)key.data;
}
