#include "learner/core/places-lock.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct WfPlacesLock {
    int fd;
};

WfPlacesLock *wf_places_lock(const WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfPlacesLock) lock = g_new(WfPlacesLock, 1);
    lock->fd = -1;
    if (!wf_mailbox_is_enrolled(mailbox))
        return g_steal_pointer(&lock);
    g_autofree char *path =
        g_build_filename(wf_store_directory(mailbox->store), "places.lock", NULL);
    lock->fd = open(path, O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (lock->fd >= 0 && wf_store_flock(mailbox->store, lock->fd) == 0)
        return g_steal_pointer(&lock);
    if (errno == EWOULDBLOCK)
        wf_fail(error, WF_ERROR_BUSY, "an import holds %s; try again", path);
    else
        wf_fail_errno(error, errno, "cannot lock %s", path);
    return NULL;
}

void wf_places_unlock(WfPlacesLock *lock)
{
    if (lock && lock->fd >= 0)
        close(lock->fd);
    g_free(lock);
}
