/* Creating and removing a Maildir folder, and adding a message to one. */
#include "learner/source/maildir.h"

#include "learner/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define FILE_BITS 0666
#define DIRECTORY_BITS 0777

static const char *const parts[] = {"new", "cur", "tmp", NULL};

static gboolean give_away(const char *path, const struct stat *like)
{
    return geteuid() != 0 || lchown(path, like->st_uid, like->st_gid) == 0;
}

gboolean wf_maildir_make_directory(const char *path, const char *like, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return TRUE;
    g_autofree char *parent = g_path_get_dirname(path);
    if (!wf_maildir_make_directory(parent, like, error))
        return FALSE;
    struct stat status;
    return (stat(like, &status) == 0 && mkdir(path, status.st_mode & DIRECTORY_BITS) == 0 &&
            give_away(path, &status)) ||
           wf_fail_errno(error, errno, "cannot create %s", path);
}

gboolean wf_maildir_write_file(const char *path, const char *bytes, gsize size, const char *like,
                               GError **error)
{
    struct stat status;
    if (stat(like, &status) < 0)
        return wf_fail_errno(error, errno, "cannot write %s", path);
    return g_file_set_contents_full(path, bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    (int)(status.st_mode & FILE_BITS), error) &&
           (give_away(path, &status) || wf_fail_errno(error, errno, "cannot write %s", path));
}

gboolean wf_maildir_sync(const char *directory, GError **error)
{
    int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    gboolean ok =
        (fd >= 0 && fsync(fd) == 0) || wf_fail_errno(error, errno, "cannot write %s", directory);
    if (fd >= 0)
        close(fd);
    return ok;
}

static gboolean make_parts(const char *path, const char *like, GError **error)
{
    for (const char *const *part = parts; *part; part++) {
        g_autofree char *directory = g_build_filename(path, *part, NULL);
        if (!wf_maildir_make_directory(directory, like, error))
            return FALSE;
    }
    return TRUE;
}

gboolean wf_maildir_create(const char *path, const char *like, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(path);
    /* By this file, delivery agents know to look for the quota one level up. */
    g_autofree char *mark = g_build_filename(path, "maildirfolder", NULL);
    gboolean is_dotted = strrchr(path, '/')[1] == '.';
    return make_parts(path, like, error) &&
           (!is_dotted || wf_maildir_write_file(mark, "", 0, like, error)) &&
           wf_maildir_sync(path, error) && wf_maildir_sync(parent, error);
}

static gboolean is_bookkeeping(const char *entry)
{
    return g_str_equal(entry, "maildirfolder") || g_str_has_prefix(entry, "dovecot") ||
           g_str_has_prefix(entry, "courierimapuiddb");
}

gboolean wf_maildir_remove_empty(const char *path)
{
    /* Anything else is a folder below it, or the state of a program that has begun to sync it. */
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (!g_strv_contains(parts, entry) && !is_bookkeeping(entry))
            return FALSE;
    /* rmdir() fails if a message is there, even one that arrives at this very moment. */
    for (const char *const *part = parts; entries && *part; part++) {
        g_autofree char *directory = g_build_filename(path, *part, NULL);
        if (rmdir(directory) < 0 && errno != ENOENT) {
            make_parts(path, path, NULL);
            return FALSE;
        }
    }
    if (!entries)
        return FALSE;
    g_dir_rewind(entries);
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        g_autofree char *file = g_build_filename(path, entry, NULL);
        if (is_bookkeeping(entry))
            unlink(file);
    }
    return rmdir(path) == 0;
}

gboolean wf_maildir_append(const char *path, GBytes *message, GError **error)
{
    gsize size;
    const char *bytes = g_bytes_get_data(message, &size);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *name = g_strdup_printf("%" G_GINT64_FORMAT ".%s.whyfolder,S=%" G_GSIZE_FORMAT,
                                            g_get_real_time() / G_USEC_PER_SEC, unique, size);
    g_autofree char *draft = g_build_filename(path, "tmp", name, NULL);
    g_autofree char *directory = g_build_filename(path, "new", NULL);
    g_autofree char *delivered = g_build_filename(directory, name, NULL);
    if (!make_parts(path, path, error) || !wf_maildir_write_file(draft, bytes, size, path, error))
        return FALSE;
    if (rename(draft, delivered) == 0)
        return wf_maildir_sync(directory, error);
    wf_fail_errno(error, errno, "cannot write %s", delivered);
    unlink(draft);
    return FALSE;
}
