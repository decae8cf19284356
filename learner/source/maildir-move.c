#include "learner/source/maildir-move.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/source/maildir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define UID_MARK ",U="

static const char *const parts[] = {"new", "cur"};

static const char *name_of(const char *path)
{
    return strrchr(path, '/') + 1;
}

static const char *info_of(const char *path)
{
    return wf_maildir_info(name_of(path));
}

static char *stem_of(const char *path)
{
    char *stem = g_strndup(name_of(path), info_of(path) - name_of(path));
    char *uid = strstr(stem, UID_MARK);
    if (uid) {
        const char *rest = strchrnul(uid + 1, ',');
        memmove(uid, rest, strlen(rest) + 1);
    }
    return stem;
}

/* A new table from each stem in the folder to its file's path. */
static GHashTable *files_of(const char *folder)
{
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *directory = g_build_filename(folder, parts[i], NULL);
        g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
        for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
            char *path = g_build_filename(directory, entry, NULL);
            g_hash_table_insert(files, stem_of(path), path);
        }
    }
    return files;
}

/* The stem itself if it is free in the folder, and else a new one. Either is then taken. */
static const char *reserve(GHashTable *files, const char *stem)
{
    const char *fields = strchrnul(stem, ',');
    char *free_stem = g_strdup(stem);
    for (guint number = 2; g_hash_table_contains(files, free_stem); number++) {
        g_free(free_stem);
        free_stem = g_strdup_printf("%.*s-%u%s", (int)(fields - stem), stem, number, fields);
    }
    g_hash_table_insert(files, free_stem, NULL);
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

gboolean wf_maildir_keeps_keywords(const char *path, const char *from, const char *to)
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
    /* NFS cannot rename without the risk of replacing a file, so we check first. That is safe,
     * because no other program makes a file with this stem. */
    errno = EEXIST;
    return access(new_path, F_OK) == 0 ? -1 : rename(path, new_path);
}

/* The user may have read the message since it was listed, which renames its file. */
static const char *present_path(GHashTable *files, const WfSourceMessage *message)
{
    if (g_file_test(message->path, G_FILE_TEST_EXISTS))
        return message->path;
    g_autofree char *stem = stem_of(message->path);
    const char *path = g_hash_table_lookup(files, stem);
    struct stat status;
    return path && lstat(path, &status) == 0 && status.st_mtime == message->modified ? path : NULL;
}

static void move_one(WfSourceMove *move, GHashTable *here, const char *to, GHashTable *there)
{
    const char *path = present_path(here, move->message);
    if (!path) {
        wf_fail(&move->error, WF_ERROR_NO_INPUT, "it is no longer there");
        return;
    }
    g_autofree char *old_directory = g_path_get_dirname(path);
    g_autofree char *directory = g_build_filename(to, name_of(old_directory), NULL);
    g_autofree char *stem = stem_of(move->former_path ? move->former_path : path);
    g_autofree char *new_path =
        g_strconcat(directory, "/", reserve(there, stem), info_of(path), NULL);
    /* The target's subdirectory may be missing, since archivers drop empty directories. */
    if (!wf_maildir_make_directory(directory, to, &move->error))
        return;
    if (rename_to_new(path, new_path) == 0)
        move->new_path = g_steal_pointer(&new_path);
    else
        wf_fail_errno(&move->error, errno, "cannot move %s to %s", path, directory);
}

void wf_maildir_move(const char *from, const char *to, const GPtrArray *moves)
{
    g_autoptr(GHashTable) here = files_of(from);
    g_autoptr(GHashTable) there = files_of(to);
    for (guint i = 0; i < moves->len; i++)
        move_one(moves->pdata[i], here, to, there);
    /* A failure here changes nothing about where the files now lie, so it fails no move. */
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *target = g_build_filename(to, parts[i], NULL);
        g_autofree char *origin = g_build_filename(from, parts[i], NULL);
        wf_maildir_sync(target, NULL);
        wf_maildir_sync(origin, NULL);
    }
}
