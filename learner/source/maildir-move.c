#include "learner/source/maildir-move.h"

#include "learner/error.h"
#include "learner/mail/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UID_MARK ",U="

struct WfMaildirMover {
    GHashTable *folders; /* directory -> (stem -> path; NULL while it is only reserved) */
    GHashTable *touched; /* directories in which a name has changed */
};

WfMaildirMover *wf_maildir_mover_new(void)
{
    WfMaildirMover *mover = g_new(WfMaildirMover, 1);
    mover->folders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    mover->touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return mover;
}

void wf_maildir_mover_free(WfMaildirMover *mover)
{
    if (!mover)
        return;
    g_hash_table_unref(mover->folders);
    g_hash_table_unref(mover->touched);
    g_free(mover);
}

static const char *name_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* ":2,FS", or "". mbsync can be told to write a semicolon, for file systems that ban the colon. */
static const char *info_of(const char *path)
{
    const char *name = name_of(path);
    const char *other = strstr(name, ";2,");
    return other ? other : strchrnul(name, ':');
}

char *wf_stem_of(const char *path)
{
    char *stem = g_strndup(name_of(path), info_of(path) - name_of(path));
    char *uid = strstr(stem, UID_MARK);
    if (uid) {
        const char *rest = strchrnul(uid + 1, ',');
        memmove(uid, rest, strlen(rest) + 1);
    }
    return stem;
}

static GHashTable *files_of(WfMaildirMover *mover, const char *folder)
{
    static const char *const parts[] = {"new", "cur"};
    GHashTable *files = g_hash_table_lookup(mover->folders, folder);
    if (files)
        return files;
    files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(mover->folders, g_strdup(folder), files);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *directory = g_build_filename(folder, parts[i], NULL);
        g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
        for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
            char *path = g_build_filename(directory, entry, NULL);
            g_hash_table_insert(files, wf_stem_of(path), path);
        }
    }
    return files;
}

const char *wf_maildir_mover_find(WfMaildirMover *mover, const char *folder, const char *stem)
{
    return g_hash_table_lookup(files_of(mover, folder), stem);
}

char *wf_maildir_mover_reserve(WfMaildirMover *mover, const char *folder, const char *stem)
{
    GHashTable *files = files_of(mover, folder);
    const char *fields = strchrnul(stem, ',');
    char *free_stem = g_strdup(stem);
    for (guint number = 2; g_hash_table_contains(files, free_stem); number++) {
        g_free(free_stem);
        free_stem = g_strdup_printf("%.*s-%u%s", (int)(fields - stem), stem, number, fields);
    }
    g_hash_table_insert(files, g_strdup(free_stem), NULL);
    return free_stem;
}

/* Each line of the file is a letter's number, a space and the keyword. */
static char *keyword_of(const char *folder, char letter)
{
    g_auto(GStrv) lines = wf_file_lines_in(folder, "dovecot-keywords");
    g_autofree char *start = g_strdup_printf("%d ", letter - 'a');
    for (GStrv line = lines; *line; line++)
        if (g_str_has_prefix(*line, start))
            return g_strdup(*line);
    return NULL;
}

gboolean wf_maildir_mover_keeps_keywords(const char *path, const char *from, const char *to)
{
    for (const char *flag = info_of(path); *flag; flag++) {
        if (!g_ascii_islower(*flag))
            continue;
        g_autofree char *here = keyword_of(from, *flag);
        g_autofree char *there = keyword_of(to, *flag);
        if (g_strcmp0(here, there) != 0)
            return FALSE;
    }
    return TRUE;
}

static int rename_to_new(const char *path, const char *new_path)
{
    int result = renameat2(AT_FDCWD, path, AT_FDCWD, new_path, RENAME_NOREPLACE);
    if (result == 0 || errno != EINVAL)
        return result;
    /* NFS cannot promise. But nobody else makes a file of this stem. */
    errno = EEXIST;
    return access(new_path, F_OK) == 0 ? -1 : rename(path, new_path);
}

gboolean wf_maildir_mover_move(WfMaildirMover *mover, const char *from, const char *stem,
                               const char *to, const char *new_stem, GError **error)
{
    const char *path = wf_maildir_mover_find(mover, from, stem);
    if (!path)
        return wf_fail(error, WF_ERROR_NO_INPUT, "it is no longer there");
    if (wf_maildir_mover_find(mover, to, new_stem))
        return wf_fail_errno(error, EEXIST, "cannot move %s to %s", path, to);
    g_autofree char *old_directory = g_path_get_dirname(path);
    g_autofree char *directory = g_build_filename(to, name_of(old_directory), NULL);
    g_autofree char *new_path = g_strconcat(directory, "/", new_stem, info_of(path), NULL);
    /* Archivers drop a folder's empty directories. */
    if (!g_hash_table_contains(mover->touched, directory))
        mkdir(directory, 0700);
    if (rename_to_new(path, new_path) < 0)
        return wf_fail_errno(error, errno, "cannot move %s to %s", path, directory);

    g_hash_table_remove(files_of(mover, from), stem);
    g_hash_table_insert(files_of(mover, to), g_strdup(new_stem), g_steal_pointer(&new_path));
    g_hash_table_add(mover->touched, g_steal_pointer(&old_directory));
    g_hash_table_add(mover->touched, g_steal_pointer(&directory));
    return TRUE;
}

gboolean wf_maildir_mover_flush(WfMaildirMover *mover, GError **error)
{
    GHashTableIter iter;
    void *directory;
    gboolean ok = TRUE;
    g_hash_table_iter_init(&iter, mover->touched);
    while (ok && g_hash_table_iter_next(&iter, &directory, NULL)) {
        int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        ok = (fd >= 0 && fsync(fd) == 0) ||
             wf_fail_errno(error, errno, "cannot write %s", (char *)directory);
        if (fd >= 0)
            close(fd);
    }
    return ok;
}
