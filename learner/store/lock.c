/* The writer's lock: flock(2) on the store's directory. */
#include "learner/store/private.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

/* Longer than the replay of a very large mailbox, which is the longest that anyone holds it. */
#define TIMEOUT_SECONDS 120
#define RETRY_MICROSECONDS 5000

static int open_directory(const WfStore *store, WfWriterLock *lock)
{
    g_autofree char *parent = g_path_get_dirname(store->directory);
    if (!g_file_test(parent, G_FILE_TEST_EXISTS))
        lock->made_parent = TRUE;
    if (g_mkdir_with_parents(store->directory, 0700) < 0)
        return -1;
    return open(store->directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

/* The writer before us may have removed the directory that we were waiting on. */
static gboolean is_still_there(int fd, const char *path)
{
    struct stat held;
    struct stat named;
    return fstat(fd, &held) == 0 && stat(path, &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

gboolean wf_writer_lock(const WfStore *store, WfWriterLock *lock, GError **error)
{
    guint lock_timeout = store->lock_timeout ? store->lock_timeout : TIMEOUT_SECONDS;
    gint64 deadline = g_get_monotonic_time() + lock_timeout * G_TIME_SPAN_SECOND;
    do {
        int fd = open_directory(store, lock);
        if (fd < 0 && errno != ENOENT)
            return wf_fail_errno(error, errno, "cannot create the store %s", store->directory);
        if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && is_still_there(fd, store->directory)) {
            lock->fd = fd;
            return TRUE;
        }
        if (fd >= 0)
            close(fd);
        g_usleep(RETRY_MICROSECONDS);
    } while (g_get_monotonic_time() < deadline);
    return wf_fail(error, WF_ERROR_BUSY, "the store %s is busy with another command; try again",
                   store->directory);
}

void wf_writer_unlock(const WfStore *store, WfWriterLock *lock)
{
    if (lock->fd < 0)
        return;
    /* If the change that was to create the store failed, its directories are removed again. rmdir()
     * removes only an empty one. */
    if (!store->env && rmdir(store->directory) == 0 && lock->made_parent) {
        g_autofree char *parent = g_path_get_dirname(store->directory);
        rmdir(parent);
    }
    close(lock->fd);
    lock->fd = -1;
}

void wf_store_set_lock_timeout(WfStore *store, guint seconds)
{
    store->lock_timeout = seconds;
}

int wf_store_flock(const WfStore *store, int fd)
{
    gint64 deadline = g_get_monotonic_time() + store->lock_timeout * G_TIME_SPAN_SECOND;
    while (flock(fd, store->lock_timeout ? LOCK_EX | LOCK_NB : LOCK_EX) < 0) {
        if (errno != EWOULDBLOCK || g_get_monotonic_time() > deadline)
            return -1;
        g_usleep(RETRY_MICROSECONDS);
    }
    return 0;
}
