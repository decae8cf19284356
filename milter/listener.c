#include "milter/listener.h"

#include "learner/account.h"
#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <libmilter/mfapi.h>
#include <pwd.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Another milter holds the lock on the socket's directory only for a moment. */
#define LOCK_TRIES 100
#define LOCK_PAUSE (20 * G_TIME_SPAN_MILLISECOND)

/* TCP is not offered: whoever reaches the socket can try out any user's model. */
static gboolean find_path(WfListener *listener, const char *address, GError **error)
{
    const char *path = address;
    if (g_str_has_prefix(address, "unix:") || g_str_has_prefix(address, "local:"))
        path = strchr(address, ':') + 1;
    else if (address[0] != '/' && strchr(address, ':'))
        path = "";
    listener->path = g_strdup(path);

    if (!*path)
        return wf_fail(error, WF_ERROR_CONFIG, "the socket should be unix:PATH, not \"%s\"",
                       address);
    size_t longest = sizeof((struct sockaddr_un){0}).sun_path - 1;
    return strlen(path) <= longest ||
           wf_fail(error, WF_ERROR_CONFIG, "%s: a socket's path can be at most %zu bytes long",
                   path, longest);
}

static gboolean find_owner(WfListener *listener, const WfSettings *settings, GError **error)
{
    if (!settings->socket_owner)
        return wf_account_find(settings, &listener->owner, error);
    const struct passwd *user = getpwnam(settings->socket_owner);
    if (!user)
        return wf_fail(error, WF_ERROR_CONFIG, "%s: socket_owner: this system has no user \"%s\"",
                       settings->path, settings->socket_owner);
    listener->owner = user->pw_uid;
    return TRUE;
}

static gboolean find_group(WfListener *listener, const WfSettings *settings, const char *directory,
                           GError **error)
{
    struct stat status;
    if (!settings->socket_group) {
        if (stat(directory, &status) == 0 && (geteuid() == 0 || group_member(status.st_gid)))
            listener->group = status.st_gid;
        return TRUE;
    }
    const struct group *group = getgrnam(settings->socket_group);
    if (!group)
        return wf_fail(error, WF_ERROR_CONFIG, "%s: socket_group: this system has no group \"%s\"",
                       settings->path, settings->socket_group);
    listener->group = group->gr_gid;
    return TRUE;
}

/* /run is emptied at each boot, so we create the default directory ourselves. */
static gboolean check_place(const char *path, const char *directory, GError **error)
{
    if (g_str_equal(directory, WF_DEFAULT_SOCKET_DIRECTORY))
        mkdir(directory, 0755);
    if (eaccess(directory, W_OK | X_OK) != 0)
        return wf_fail_errno(error, errno, "cannot make a socket in %s", directory);
    struct stat status;
    if (lstat(path, &status) == 0 && !S_ISSOCK(status.st_mode))
        return wf_fail(error, WF_ERROR_CONFIG, "%s exists, and is not a socket", path);
    return TRUE;
}

WfListener *wf_listener_new(const WfSettings *settings, const char *address, GError **error)
{
    g_autoptr(WfListener) listener = g_new(WfListener, 1);
    *listener = (WfListener){.group = -1, .mode = settings->socket_mode};
    if (!find_path(listener, address, error))
        return NULL;
    g_autofree char *directory = g_path_get_dirname(listener->path);
    if (!check_place(listener->path, directory, error) || !find_owner(listener, settings, error) ||
        !find_group(listener, settings, directory, error))
        return NULL;
    return g_steal_pointer(&listener);
}

void wf_listener_free(WfListener *listener)
{
    g_free(listener->path);
    g_free(listener);
}

static gboolean check_unused(const char *path, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_strlcpy(address.sun_path, path, sizeof address.sun_path);
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (probe < 0)
        return wf_fail_errno(error, errno, "cannot make a socket");
    int result = connect(probe, (struct sockaddr *)&address, sizeof address) == 0 ? 0 : errno;
    close(probe);

    if (result == 0 || result == EAGAIN)
        return wf_fail(error, WF_ERROR_BUSY, "another milter is already listening on %s", path);
    return result == ENOENT || result == ECONNREFUSED ||
           wf_fail_errno(error, result, "cannot tell whether %s is in use", path);
}

static gboolean bind_socket(const WfListener *listener, GError **error)
{
    g_autofree char *address = g_strconcat("unix:", listener->path, NULL);
    smfi_setconn(address);
    smfi_setbacklog(SOMAXCONN);

    /* The socket's mode is set through the umask. The directory's owner could replace the socket
     * with a symbolic link, and chmod(2) would follow that link as root. */
    mode_t previous = umask(~listener->mode & 0777);
    int result = smfi_opensocket(true);
    umask(previous);
    if (result != MI_SUCCESS)
        return wf_fail_errno(error, errno, "cannot listen on %s", listener->path);

    if (lchown(listener->path, listener->owner, listener->group) == 0)
        return TRUE;
    wf_fail_errno(error, errno, "cannot give %s to socket_owner and socket_group", listener->path);
    unlink(listener->path);
    return FALSE;
}

gboolean wf_listener_open(const WfListener *listener, GError **error)
{
    /* Without a lock, two milters that start at the same moment could each take the other's new
     * socket for a stale one, and remove it. Whoever can read the directory can hold that lock
     * too, so in the end we go on without it. */
    g_autofree char *directory = g_path_get_dirname(listener->path);
    int lock = open(directory, O_RDONLY | O_DIRECTORY);
    if (lock < 0)
        return wf_fail_errno(error, errno, "cannot open %s", directory);
    for (int tries = 0; tries < LOCK_TRIES && flock(lock, LOCK_EX | LOCK_NB) != 0; tries++)
        g_usleep(LOCK_PAUSE);
    gboolean opened = check_unused(listener->path, error) && bind_socket(listener, error);
    close(lock);
    return opened;
}
