#include "learner/spool.h"

#include "learner/error.h"
#include "learner/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define OPEN_FILE "moves"
#define TAKEN_FILE "moves.taken"

/* The file starts with this header. It is updated only after an entry has been written in full, so
 * half an entry is never read. */
typedef struct {
    guint64 length; /* of the entries */
    guint64 count;
    gint64 oldest, newest;
} Head;

/* Then come the two names, each with its NUL, and the message. */
typedef struct {
    gint64 time;
    guint32 appended;
    guint32 from_size, to_size;
    guint32 message_size;
} Entry;

gboolean wf_spool_is_wanted(const char *directory)
{
    g_autofree char *data = g_build_filename(directory, WF_DATA_FILE, NULL);
    return g_file_test(data, G_FILE_TEST_EXISTS);
}

static Head read_head(int fd)
{
    Head head;
    return pread(fd, &head, sizeof head, 0) == sizeof head ? head : (Head){0};
}

/* The learner may take the file away while we wait for its lock. We then start again with a new
 * file. */
static int open_locked(const char *path)
{
    for (;;) {
        struct stat held;
        struct stat named;
        int fd = open(path, O_CREAT | O_RDWR | O_CLOEXEC | O_NOFOLLOW, 0600);
        if (fd < 0)
            return -1;
        gboolean locked = flock(fd, LOCK_EX) == 0 && fstat(fd, &held) == 0;
        if (locked && stat(path, &named) == 0 && held.st_ino == named.st_ino)
            return fd;
        int cause = errno;
        close(fd);
        errno = cause;
        if (!locked)
            return -1;
    }
}

static gboolean append(int fd, const char *path, const WfMove *move, GError **error)
{
    Entry entry = {move->time, (guint32)move->appended, strlen(move->from) + 1,
                   strlen(move->to) + 1, move->size};
    const struct iovec parts[] = {{&entry, sizeof entry},
                                  {(void *)move->from, entry.from_size},
                                  {(void *)move->to, entry.to_size},
                                  {(void *)move->message, move->size}};
    gsize size = sizeof entry + entry.from_size + entry.to_size + move->size;
    Head old = read_head(fd);
    if (old.length > WF_SPOOL_MAX || size > WF_SPOOL_MAX - old.length)
        return wf_fail(error, WF_ERROR_BUSY, "%s is full; the next import will find this move",
                       path);

    Head head = {old.length + size, old.count + 1, old.count ? old.oldest : move->time, move->time};
    errno = ENOSPC; /* what a short write means */
    if (pwritev(fd, parts, G_N_ELEMENTS(parts), (off_t)(sizeof old + old.length)) !=
            (ssize_t)size ||
        pwrite(fd, &head, sizeof head, 0) != sizeof head)
        return wf_fail_errno(error, errno, "cannot write %s", path);
    return TRUE;
}

gboolean wf_spool_add(const char *directory, const WfMove *move, GError **error)
{
    g_autofree char *path = g_build_filename(directory, OPEN_FILE, NULL);
    int fd = open_locked(path);
    if (fd < 0)
        return wf_fail_errno(error, errno, "cannot write %s", path);
    gboolean ok = append(fd, path, move, error);
    close(fd);
    return ok;
}

WfBacklog wf_spool_backlog(const char *directory)
{
    static const char *const files[] = {OPEN_FILE, TAKEN_FILE};
    WfBacklog backlog = {0};
    for (guint i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(directory, files[i], NULL);
        int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
        if (fd < 0)
            continue;
        Head head = read_head(fd);
        close(fd);
        if (head.count > 0)
            backlog = (WfBacklog){backlog.moves + head.count, head.oldest,
                                  MAX(backlog.newest, head.newest)};
    }
    return backlog;
}

static gboolean is_string(const char *bytes, gsize size)
{
    return size > 0 && bytes[size - 1] == '\0';
}

/* An entry whose sizes do not add up was cut short by a power failure, and ends the list. */
static GArray *parse(const char *bytes, gsize size)
{
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(WfMove));
    Head head;
    if (size < sizeof head)
        return moves;
    memcpy(&head, bytes, sizeof head);
    const char *at = bytes + sizeof head;
    Entry entry;
    for (guint64 left = MIN(head.length, size - sizeof head); left >= sizeof entry;) {
        memcpy(&entry, at, sizeof entry);
        guint64 whole =
            (guint64)sizeof entry + entry.from_size + entry.to_size + entry.message_size;
        const char *from = at + sizeof entry;
        if (whole > left || !is_string(from, entry.from_size) ||
            !is_string(from + entry.from_size, entry.to_size))
            break;
        const char *to = from + entry.from_size;
        WfMove move = {MAX(entry.time, 0), entry.appended != 0, from, to,
                       to + entry.to_size, entry.message_size};
        g_array_append_val(moves, move);
        at += whole;
        left -= whole;
    }
    return moves;
}

static gboolean set_aside(const char *directory, const char *taken, GError **error)
{
    g_autofree char *path = g_build_filename(directory, OPEN_FILE, NULL);
    int fd = open_locked(path);
    gboolean ok = (fd >= 0 && rename(path, taken) == 0) ||
                  wf_fail_errno(error, errno, "cannot take the moves in %s", path);
    if (fd >= 0)
        close(fd);
    return ok;
}

WfSpooled *wf_spool_take(const char *directory, GError **error)
{
    g_autofree char *taken = g_build_filename(directory, TAKEN_FILE, NULL);
    if (!g_file_test(taken, G_FILE_TEST_EXISTS) && !set_aside(directory, taken, error))
        return NULL;
    GMappedFile *file = g_mapped_file_new(taken, FALSE, error);
    if (!file)
        return NULL;
    WfSpooled *spooled = g_new(WfSpooled, 1);
    *spooled =
        (WfSpooled){file, parse(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))};
    return spooled;
}

gboolean wf_spool_done(const char *directory, GError **error)
{
    g_autofree char *taken = g_build_filename(directory, TAKEN_FILE, NULL);
    return unlink(taken) == 0 || wf_fail_errno(error, errno, "cannot remove %s", taken);
}

void wf_spooled_free(WfSpooled *spooled)
{
    if (!spooled)
        return;
    g_array_unref(spooled->moves);
    g_mapped_file_unref(spooled->file);
    g_free(spooled);
}
