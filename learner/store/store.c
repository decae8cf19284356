/* Opening an environment, and deciding whether it can be trusted. */
#include "learner/store/private.h"

#include "learner/damage.h"
#include "learner/error.h"
#include "learner/store/header.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* More than LMDB's 126, so that a busy milter leaves some for the command line. */
#define READER_SLOTS 510
#define LOCK_FILE_BYTES 32768 /* 64 for each, and a header */

/* A reader maps what is used and this much more, so that it need not map again at every commit. */
#define READER_HEADROOM ((gsize)16 << 20)

/* Trouble with the lock file passes when another process closes the store, so opening is tried so
 * many times, with a random pause of up to so long. */
#define OPEN_ATTEMPTS 40
#define OPEN_PAUSE_MICROSECONDS 20000

#define DAMAGED_FORMAT \
    "the store %s is damaged (%s); move it away, then restore a dump or import the mailbox again"

static _Thread_local const char *volatile suspected;

const char *wf_damage_suspected(void)
{
    return suspected;
}

void wf_store_suspect(const WfStore *store)
{
    suspected = store ? store->crash_message : NULL;
}

static gboolean damaged(const WfStore *store, const char *how, GError **error)
{
    return wf_fail(error, WF_ERROR_DAMAGED, DAMAGED_FORMAT, store->directory, how);
}

gboolean wf_store_fail(const WfStore *store, int status, GError **error)
{
    if (status > 0)
        return wf_fail_errno(error, status, "cannot use the store %s", store->directory);
    if (status == MDB_READERS_FULL || status == MDB_MAP_FULL)
        return wf_fail(error, WF_ERROR_BUSY, "cannot use the store %s: %s", store->directory,
                       mdb_strerror(status));
    return damaged(store, mdb_strerror(status), error);
}

gboolean wf_store_fail_writing(const WfStore *store, int status, GError **error)
{
    if (status < 0)
        return wf_store_fail(store, status, error);
    /* LMDB reports a short write as EIO, and its usual cause is a full disk. */
    return wf_fail_errno(error, status, "cannot write the store %s%s", store->directory,
                         status == EIO ? " (is the disk full?)" : "");
}

void wf_txn_damaged(WfTxn *txn, const char *what)
{
    g_autofree char *how = g_strconcat("cannot read ", what, NULL);
    if (!txn->fault)
        damaged(txn->store, how, &txn->fault);
}

gsize wf_env_used(MDB_env *env)
{
    MDB_envinfo info;
    MDB_stat stat;
    mdb_env_info(env, &info);
    mdb_env_stat(env, &stat);
    return (info.me_last_pgno + 1) * stat.ms_psize;
}

static int follow_growth(WfStore *store)
{
    g_rw_lock_writer_lock(&store->map_lock);
    int status = mdb_env_set_mapsize(store->env, wf_env_used(store->env) + READER_HEADROOM);
    g_rw_lock_writer_unlock(&store->map_lock);
    return status;
}

void wf_store_drop_pages(WfStore *store)
{
    /* LMDB does not say where its map is, but makes a new one whenever it is given a size. If that
     * fails it has none, and the store has to be opened again. */
    if (store->env && follow_growth(store) != MDB_SUCCESS)
        g_clear_pointer(&store->env, mdb_env_close);
}

static int begin_read(WfStore *store, MDB_txn **base)
{
    *base = NULL;
    gboolean swept = FALSE;
    while (store->env) {
        g_rw_lock_reader_lock(&store->map_lock);
        int status = mdb_txn_begin(store->env, NULL, MDB_RDONLY, base);
        if (status == MDB_SUCCESS)
            break;
        g_rw_lock_reader_unlock(&store->map_lock);

        if (status == MDB_MAP_RESIZED) {
            status = follow_growth(store);
        } else if (status == MDB_READERS_FULL && !swept) {
            swept = TRUE;
            status = mdb_reader_check(store->env, NULL);
        }
        if (status != MDB_SUCCESS)
            return status;
    }
    return MDB_SUCCESS;
}

gboolean wf_store_begin_read(WfStore *store, MDB_txn **base, GError **error)
{
    int status = begin_read(store, base);
    return status == MDB_SUCCESS || wf_store_fail(store, status, error);
}

void wf_store_end_read(WfStore *store, MDB_txn *base)
{
    if (!base)
        return;
    mdb_txn_abort(base);
    g_rw_lock_reader_unlock(&store->map_lock);
}

/* 0 if there is none. It pays no regard to the checksum, which a later format may change. */
static guint32 read_format(WfStore *store, MDB_txn *base)
{
    const char name[] = {WF_TABLE_META, 'f', 'o', 'r', 'm', 'a', 't'};
    MDB_val key = wf_slice_val(WF_SLICE(name));
    MDB_val value = {0};
    guint32 format = 0;
    wf_store_suspect(store);
    /* The unnamed database's handle outlives the transaction, committed or not. */
    if (mdb_dbi_open(base, NULL, 0, &store->dbi) == MDB_SUCCESS &&
        mdb_get(base, store->dbi, &key, &value) == MDB_SUCCESS && value.mv_size >= sizeof format)
        memcpy(&format, value.mv_data, sizeof format);
    wf_store_suspect(NULL);
    return format;
}

static gboolean check_contents(WfStore *store, MDB_txn *base, GError **error)
{
    int fd = -1;
    mdb_env_get_fd(store->env, &fd);
    /* LMDB leaves this descriptor open across exec, where a helper program would inherit it. */
    if (fcntl(fd, F_SETFD, FD_CLOEXEC) < 0 || fstat(fd, &store->opened) < 0)
        return wf_store_fail(store, errno, error);

    guint32 format = read_format(store, base);
    if (format == 0)
        return damaged(store, "it has no format number", error);
    if (format > WF_STORE_FORMAT)
        return wf_fail(
            error, WF_ERROR_DAMAGED,
            "the store %s is damaged, or was written by a newer whyfolder (format %u; this one "
            "reads up to %u)",
            store->directory, format, WF_STORE_FORMAT);
    return TRUE;
}

/* LMDB leaves holes in its lock file and writes to them through a map. On a full disk, that is
 * SIGBUS. Any other trouble with the file is for LMDB to report. */
static int reserve_lock_file(const WfStore *store)
{
    struct stat status;
    if (stat(store->lock_file, &status) == 0 && status.st_blocks * S_BLKSIZE >= LOCK_FILE_BYTES)
        return 0;
    int fd = open(store->lock_file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return 0;
    /* posix_fallocate() would not do. Where the system call is missing it writes zeros itself,
     * which could overwrite what another process has just written. */
    int cause = fallocate(fd, 0, 0, LOCK_FILE_BYTES) < 0 ? errno : 0;
    close(fd);
    return cause == ENOSPC || cause == EDQUOT ? cause : 0;
}

/* Opens the environment and begins to read it. On failure it is left closed. */
static int open_files(WfStore *store, MDB_txn **base)
{
    unsigned flags = MDB_NOTLS | (store->writable ? 0 : MDB_RDONLY);
    int status = reserve_lock_file(store);
    if (!status)
        status = mdb_env_create(&store->env);
    if (!status)
        status = mdb_env_set_maxreaders(store->env, READER_SLOTS);
    if (!status)
        status = mdb_env_set_mapsize(store->env, (gsize)store->opened.st_size + READER_HEADROOM);
    wf_store_suspect(store);
    if (!status)
        status = mdb_env_open(store->env, store->directory, flags, 0600);
    if (!status)
        status = begin_read(store, base);
    wf_store_suspect(NULL);
    if (status)
        g_clear_pointer(&store->env, mdb_env_close);
    return status;
}

/* EINVAL: LMDB 0.9.27 to 0.9.31 destroy the lock file's mutexes when its last user closes it, even
 * while we are opening it (ITS#10095). They are made anew once nobody has the file open.
 * EAGAIN: LMDB knows a reader by its process id, and one in another container has the same. */
static int open_files_patiently(WfStore *store, MDB_txn **base)
{
    int status = open_files(store, base);
    for (guint tried = 1; (status == EINVAL || status == EAGAIN) && tried < OPEN_ATTEMPTS;
         tried++) {
        /* Not by GLib's random numbers, which are the same in processes forked from one. */
        g_usleep(g_get_monotonic_time() * G_GUINT64_CONSTANT(7919) % OPEN_PAUSE_MICROSECONDS);
        status = open_files(store, base);
    }
    return status;
}

/* `fd` is the data file. `lock_is_broken` is set if a new lock file might help. */
static gboolean open_environment(WfStore *store, int fd, gboolean *lock_is_broken, GError **error)
{
    /* LMDB would take an empty file for a new store. Our stores are renamed into place when they
     * are complete, so an empty file is damage. */
    if (store->opened.st_size == 0)
        return damaged(store, "its file is empty", error);
    guint64 used = 0;
    if (!wf_headers_are_sound(fd, &used))
        return damaged(store, "the headers of its file are wrong", error);
    /* The file may grow at any time, so its size is taken after its headers. */
    if (fstat(fd, &store->opened) == 0 && (guint64)store->opened.st_size < used)
        return damaged(store, "its file is truncated", error);

    MDB_txn *base = NULL;
    int status = open_files_patiently(store, &base);
    *lock_is_broken = status == EINVAL || status == MDB_INVALID;
    if (status == EAGAIN)
        return wf_fail(error, WF_ERROR_BUSY,
                       "the store %s is open in another container, in a process with the same id "
                       "as this one (%d); containers that share stores must share a pid namespace",
                       store->directory, getpid());
    if (status)
        return wf_store_fail(store, status, error);
    gboolean sound = check_contents(store, base, error);
    wf_store_end_read(store, base);
    return sound;
}

static ino_t inode_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_ino : 0;
}

/* While this descriptor is open, nobody can replace the store's two files. */
static int hold_files(WfStore *store)
{
    for (;;) {
        int fd = open(store->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (fd < 0)
            return -1;
        gboolean held = flock(fd, LOCK_SH) == 0 && fstat(fd, &store->opened) == 0;
        if (held && store->opened.st_ino == inode_of(store->file))
            return fd;
        int cause = errno;
        close(fd);
        errno = cause;
        if (!held && errno != EINTR)
            return -1;
    }
}

/* LMDB's lock file says which state of the data file is the newest, so the two are replaced
 * together, while nobody is between opening the one and the other. */
int wf_store_replace_files(const WfStore *store, const char *draft)
{
    int old = open(store->file, O_RDONLY | O_CLOEXEC);
    gboolean ok = old >= 0 && flock(old, LOCK_EX) == 0 &&
                  (unlink(store->lock_file) == 0 || errno == ENOENT) &&
                  (!draft || rename(draft, store->file) == 0);
    int status = ok ? 0 : errno;
    if (old >= 0)
        close(old);
    return status;
}

static gboolean attach(WfStore *store, gboolean *lock_is_broken, GError **error)
{
    static guint openings;

    g_clear_pointer(&store->env, mdb_env_close);
    store->opening = (guint)g_atomic_int_add(&openings, 1) + 1;
    int hold = hold_files(store);
    if (hold < 0)
        return errno == ENOENT || wf_store_fail(store, errno, error);
    store->existed = TRUE;
    if (!open_environment(store, hold, lock_is_broken, error))
        g_clear_pointer(&store->env, mdb_env_close);
    store->lock_inode = inode_of(store->lock_file);
    /* Unlock explicitly. Closing would not release the lock if another thread has just forked. */
    flock(hold, LOCK_UN);
    close(hold);
    return store->env != NULL;
}

/* LMDB mends its lock file only when nobody has it open, and a worker may keep it open for days. */
static gboolean replace_lock_file(const WfStore *store)
{
    WfWriterLock lock = {.fd = -1};
    WfStore impatient = {.directory = store->directory, .lock_timeout = 1};
    gboolean replaced =
        wf_writer_lock(&impatient, &lock, NULL) && wf_store_replace_files(store, NULL) == 0;
    wf_writer_unlock(&impatient, &lock);
    return replaced;
}

gboolean wf_store_attach(WfStore *store, GError **error)
{
    if (store->env && wf_store_is_current(store))
        return TRUE;
    gboolean lock_is_broken = FALSE;
    g_autoptr(GError) failure = NULL;
    if (attach(store, &lock_is_broken, &failure))
        return TRUE;
    if (lock_is_broken && replace_lock_file(store))
        return attach(store, &lock_is_broken, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

/* A transaction starts from the state that the lock file names. That is not the newest if a writer
 * was killed at the very end of its commit, or the data file was put back from a copy, while some
 * process kept the lock file in use. A new lock file is made from the data file. */
gboolean wf_store_attach_writer(WfStore *store, GError **error)
{
    MDB_txn *base = NULL;
    if (!wf_store_attach(store, error) || !wf_store_begin_read(store, &base, error))
        return FALSE;
    if (!base)
        return TRUE;
    MDB_envinfo info;
    mdb_env_info(store->env, &info);
    gboolean agree = mdb_txn_id(base) == info.me_last_txnid;
    wf_store_end_read(store, base);
    if (agree)
        return TRUE;
    int status = wf_store_replace_files(store, NULL);
    return status ? wf_store_fail(store, status, error) : wf_store_attach(store, error);
}

WfStore *wf_store_open(const char *directory, gboolean writable, GError **error)
{
    g_autoptr(WfStore) store = g_new0(WfStore, 1);
    store->directory = g_strdup(directory);
    store->file = g_build_filename(directory, WF_DATA_FILE, NULL);
    store->lock_file = g_build_filename(directory, "lock.mdb", NULL);
    store->crash_message = g_strdup_printf(DAMAGED_FORMAT, directory, "LMDB crashed on it");
    store->writable = writable;
    g_rw_lock_init(&store->map_lock);
    return wf_store_attach(store, error) ? g_steal_pointer(&store) : NULL;
}

void wf_store_free(WfStore *store)
{
    if (!store)
        return;
    g_clear_pointer(&store->env, mdb_env_close);
    g_rw_lock_clear(&store->map_lock);
    g_free(store->directory);
    g_free(store->file);
    g_free(store->lock_file);
    g_free(store->crash_message);
    g_free(store);
}

const char *wf_store_directory(const WfStore *store)
{
    return store->directory;
}

gboolean wf_store_exists(const WfStore *store)
{
    return store->env != NULL;
}

gboolean wf_store_is_current(const WfStore *store)
{
    struct stat now;
    if (stat(store->file, &now) < 0)
        return !store->env;
    if (!store->env || now.st_dev != store->opened.st_dev || now.st_ino != store->opened.st_ino ||
        inode_of(store->lock_file) != store->lock_inode)
        return FALSE;
    /* The file may have been overwritten with a backup, of which the lock file knows nothing. */
    if (!store->writable && memcmp(&now.st_ctim, &store->opened.st_ctim, sizeof now.st_ctim) != 0)
        return FALSE;
    /* Checking the size first keeps wf_env_used() from touching a page that has been cut off. If
     * the file grows just after fstat(), the second check fails needlessly, and the store is merely
     * opened again. */
    if (now.st_size < store->opened.st_size)
        return FALSE;
    GRWLock *map_lock = (GRWLock *)&store->map_lock;
    g_rw_lock_reader_lock(map_lock);
    gboolean whole = (guint64)now.st_size >= wf_env_used(store->env);
    g_rw_lock_reader_unlock(map_lock);
    return whole;
}

guint64 wf_store_size(const WfStore *store)
{
    return store->env ? wf_env_used(store->env) : 0;
}
