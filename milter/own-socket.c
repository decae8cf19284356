#include "milter/own-socket.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct sockaddr_un address = {.sun_family = AF_UNIX};

gboolean wf_own_socket_hold(const char *path, GError **error)
{
    int file = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (file < 0)
        return wf_fail_errno(error, errno, "cannot open %s", path);
    g_snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    return TRUE;
}

int wf_own_socket_connect(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}
