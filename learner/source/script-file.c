#include "learner/source/script-file.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The file may lie on a file system that has stopped answering. */
#define READ_SECONDS 60
/* This only keeps a huge file out of memory. The parser has a lower limit of its own. */
#define FILE_BYTES_MAX ((off_t)16 << 20)

#define ACCOUNT_LINE "Debug: Effective uid=(\\d+), gid=(\\d+),"

/* The second form is what Dovecot 2.4 says if its settings name a file in place of a directory. */
#define PATH_LINE                                  \
    "(?|: Using active Sieve script path: (/.*)$|" \
    ": Sieve storage path '(/.*)' is not a directory)"

/* Dovecot warns in these words when it has found a plain file. */
#define FILE_WARNING " is no symlink"

/* The first match and its groups, or NULL. */
static GStrv find_line(const char *log, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, log, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

static gboolean become(uid_t uid, gid_t gid)
{
    if (geteuid() == uid)
        return TRUE;
    return setgroups(0, NULL) == 0 && setresgid(gid, gid, gid) == 0 &&
           setresuid(uid, uid, uid) == 0;
}

/* Returns 0 or an error number. The user can make the path a link to anywhere, including
 * /proc/self, so this process first gives up its open files and its directory too. */
static int copy_in_child(const char *path, uid_t uid, gid_t gid, int output)
{
    alarm(READ_SECONDS);
    if (dup2(output, STDOUT_FILENO) < 0 || chdir("/") != 0 || !become(uid, gid))
        return errno;
    close(STDIN_FILENO);
    closefrom(STDERR_FILENO);

    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return EINVAL;
    if (status.st_size > FILE_BYTES_MAX)
        return EFBIG;
    for (off_t done = 0; done < status.st_size;) {
        ssize_t count = sendfile(STDOUT_FILENO, file, &done, status.st_size - done);
        if (count <= 0)
            return count < 0 ? errno : EIO;
    }
    return 0;
}

/* Returns 0 or an error number. */
static int copy_as(const char *path, uid_t uid, gid_t gid, int output)
{
    pid_t child = fork();
    if (child == 0)
        _exit(copy_in_child(path, uid, gid, output));
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return errno;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
}

gboolean wf_script_file_copy(const char *log, int output, GError **error)
{
    gboolean must_exist = strstr(log, FILE_WARNING) != NULL;
    g_auto(GStrv) path = find_line(log, PATH_LINE);
    if (!path && !must_exist)
        return TRUE;
    g_auto(GStrv) account = find_line(log, ACCOUNT_LINE);
    if (!path || !account)
        return wf_fail(error, WF_ERROR_IO,
                       "doveadm does not say where the Sieve script is, or whose it is");

    uid_t uid = (uid_t)g_ascii_strtoull(account[1], NULL, 10);
    gid_t gid = (gid_t)g_ascii_strtoull(account[2], NULL, 10);
    /* Dovecot delivers no mail as root, so root's rights are never those of the user. */
    if (uid == 0)
        return !must_exist || wf_fail_errno(error, EPERM, "will not read %s as root", path[1]);
    int cause = copy_as(path[1], uid, gid, output);
    if (cause == 0 || (cause == ENOENT && !must_exist))
        return TRUE;
    if (cause == EINVAL)
        return wf_fail(error, WF_ERROR_DATA, "the Sieve script %s is not a regular file", path[1]);
    return wf_fail_errno(error, cause, "the user's account cannot read the Sieve script %s",
                         path[1]);
}
