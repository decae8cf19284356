#include "learner/mail/file.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    READ_MIN = 4096,
    SMALL_FILE_MAX = 4 * 1024 * 1024,
};

int wf_file_open(const char *path, struct stat *status, GError **error)
{
    /* Mail programs tell from an mbox's access time whether it has new mail. Only the file's owner
     * may ask to leave that alone. */
    int flags = O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | O_NOFOLLOW;
    int fd = open(path, flags | O_NOATIME);
    if (fd < 0 && errno == EPERM)
        fd = open(path, flags);

    if (fd < 0 || fstat(fd, status) < 0)
        wf_fail_errno(error, errno, "cannot read %s", path);
    else if (!S_ISREG(status->st_mode))
        wf_fail(error, WF_ERROR_DATA, "%s is not a regular file", path);
    else
        return fd;
    if (fd >= 0)
        close(fd);
    return -1;
}

GByteArray *wf_file_read(int fd, const char *name, gsize expected, gsize limit, GError **error)
{
    /* One byte to spare lets the read that finds the end do without growing the buffer. */
    gsize length = 0, size = MIN(MAX(expected + 1, READ_MIN), limit);
    g_autofree guint8 *data = g_malloc(size);
    while (length < limit) {
        if (length == size) {
            size = MIN(2 * size, limit);
            data = g_realloc(data, size);
        }
        ssize_t count = read(fd, data + length, size - length);
        if (count == 0)
            break;
        if (count > 0) {
            length += count;
        } else if (errno != EINTR) {
            wf_fail_errno(error, errno, "cannot read %s", name);
            return NULL;
        }
    }
    return g_byte_array_new_take(g_steal_pointer(&data), length);
}

const char *wf_file_problem(WfByteRange start)
{
    static const struct {
        const char *magic, *problem;
    } formats[] = {
        {"\x1f\x8b", "it is compressed with gzip; unpack it first"},
        {"BZh", "it is compressed with bzip2; unpack it first"},
        {"\3757zXZ", "it is compressed with xz; unpack it first"},
        {"\x28\xb5\x2f\xfd", "it is compressed with zstd; unpack it first"},
        {"\x04\x22\x4d\x18", "it is compressed with lz4; unpack it first"},
        {"Dovecot-LZ4", "it is compressed with lz4; unpack it first"},
        {"PK\x03\x04", "it is a zip archive; unpack it first"},
        {"\xd0\xcf\x11\xe0", "it is in Outlook's own format; save it as .eml"},
        /* These formats continue with a size, which may hold the byte of a colon and so make the
         * line look like a header. */
        {"GIF8", "it is a picture"},
        {"RIFF", "it is a picture, a sound or a film"},
        {"\xff\xfe", "it was saved as UTF-16; save it as UTF-8"},
        {"\xfe\xff", "it was saved as UTF-16; save it as UTF-8"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (wf_range_has_prefix(start, formats[i].magic))
            return formats[i].problem;
    WfByteRange line = wf_range_head(start, READ_MIN);
    gsize length = wf_range_length(line);
    if (length > 0 && !memchr(line.start, '\n', length) && memchr(line.start, '\r', length - 1))
        return "its lines end in a bare carriage return; save it with LF or CRLF";
    return length == 0 ? "it is empty" : NULL;
}

gboolean wf_file_test_in(const char *directory, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_file_test(path, test);
}

GStrv wf_file_lines_in(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    struct stat status;
    int fd = wf_file_open(path, &status, NULL);
    if (fd < 0)
        return g_new0(char *, 1);
    g_autoptr(GByteArray) bytes = wf_file_read(fd, path, status.st_size, SMALL_FILE_MAX, NULL);
    close(fd);
    g_autofree char *text = bytes ? g_strndup((const char *)bytes->data, bytes->len) : g_strdup("");
    return g_strsplit_set(text, "\r\n", -1);
}
