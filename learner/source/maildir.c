#include "learner/source/maildir.h"

#include "learner/error.h"
#include "learner/mail/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

gboolean wf_is_maildir(const char *path)
{
    return wf_file_test_in(path, "cur", G_FILE_TEST_IS_DIR) ||
           wf_file_test_in(path, "new", G_FILE_TEST_IS_DIR);
}

gboolean wf_maildir_is_linked(const char *path)
{
    return wf_file_test_in(path, "cur", G_FILE_TEST_IS_SYMLINK) ||
           wf_file_test_in(path, "new", G_FILE_TEST_IS_SYMLINK);
}

/* A line is an identifier, with "-" before it if it takes rights away, and letters for rights. */
static gboolean lets_others_read(const char *path, const char *acl_file)
{
    g_auto(GStrv) lines = wf_file_lines_in(path, acl_file);
    for (GStrv line = lines; *line; line++)
        if (g_regex_match_simple("^(?![-#]|(owner|administrators)\\s)(\".*\"|\\S+)\\s+"
                                 "([a-z]*r|.*:.*\\bread\\b)",
                                 *line, G_REGEX_RAW, 0))
            return TRUE;
    return FALSE;
}

gboolean wf_maildir_is_shared(const char *path)
{
    return wf_file_test_in(path, "dovecot-shared", G_FILE_TEST_EXISTS) ||
           lets_others_read(path, "dovecot-acl") || lets_others_read(path, "courierimapacl");
}

const char *wf_maildir_info(const char *name)
{
    /* For file systems that ban the colon, mbsync and others write one of these in its place. */
    const char *other = strstr(name, ";2,");
    if (!other)
        other = strstr(name, "!2,");
    return other ? other : strchrnul(name, ':');
}

WfSourceMessage wf_maildir_describe(const char *directory, const char *name,
                                    const struct stat *status)
{
    const char *info = wf_maildir_info(name);
    const char *flags = *info && g_str_has_prefix(info + 1, "2,") ? info + strlen(":2,") : "";
    WfSourceMessage message = {
        .path = g_strconcat(directory, "/", name, NULL),
        .modified = status->st_mtime,
        .seen = strchr(flags, 'S') != NULL,
        .flagged = strchr(flags, 'F') != NULL,
        .deleted = strpbrk(flags, "TD") != NULL,
    };
    const guint64 facts[] = {GUINT64_TO_LE(status->st_ino), GUINT64_TO_LE(status->st_size),
                             GUINT64_TO_LE(status->st_mtime)};
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)facts, sizeof facts);
    g_checksum_update(checksum, (const guchar *)name, info - name);
    gsize length = sizeof message.key;
    g_checksum_get_digest(checksum, message.key, &length);
    return message;
}

static gboolean list_directory(const char *folder, const char *part, GArray *messages,
                               GError **error)
{
    g_autofree char *path = g_build_filename(folder, part, NULL);
    g_autoptr(DIR) directory = opendir(path);
    /* A missing cur/ or new/ is no error, since archivers and version control drop empty
     * directories. */
    if (!directory && errno == ENOENT && wf_is_maildir(folder))
        return TRUE;
    while (directory) {
        errno = 0;
        const struct dirent *entry = readdir(directory);
        if (!entry)
            break;
        struct stat status;
        if (entry->d_name[0] == '.')
            continue;
        if (fstatat(dirfd(directory), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) < 0) {
            if (errno != ENOENT)
                break;
        } else if (S_ISREG(status.st_mode)) {
            WfSourceMessage message = wf_maildir_describe(path, entry->d_name, &status);
            g_array_append_val(messages, message);
        }
    }
    return errno == 0 || wf_fail_errno(error, errno, "cannot read %s", path);
}

static int compare_messages(gconstpointer a, gconstpointer b)
{
    const char *first = ((const WfSourceMessage *)a)->path;
    const char *second = ((const WfSourceMessage *)b)->path;
    int order = strcmp(strrchr(first, '/'), strrchr(second, '/'));
    return order ? order : strcmp(first, second);
}

gboolean wf_maildir_list(const char *path, GArray *messages, GError **error)
{
    /* new/ is listed before cur/, so that a message that moves from the one to the other meanwhile
     * is not missed. */
    if (!list_directory(path, "new", messages, error) ||
        !list_directory(path, "cur", messages, error))
        return FALSE;
    g_array_sort(messages, compare_messages);
    return TRUE;
}
