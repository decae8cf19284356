#include "learner/ops/concepts/walk.h"

#include "learner/base/compare.h"
#include "learner/error.h"
#include "learner/source/mbox.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    WfWalk *walk;
    guint argument;
    GPtrArray *skipped;
} Walker;

static gboolean add_path(Walker *walker, const char *path, GError **error);

static gboolean is_maildir(const char *path)
{
    g_autofree char *cur = g_build_filename(path, "cur", NULL);
    g_autofree char *new = g_build_filename(path, "new", NULL);
    return g_file_test(cur, G_FILE_TEST_IS_DIR) && g_file_test(new, G_FILE_TEST_IS_DIR);
}

static gboolean add_mailbox(Walker *walker, const char *path, GError **error)
{
    WfSource *source = wf_source_open(path, error);
    if (!source)
        return FALSE;
    g_ptr_array_add(walker->walk->sources, source);
    const GPtrArray *folders = wf_source_folders(source);
    for (guint f = 0; f < folders->len; f++) {
        const WfSourceFolder *folder = g_ptr_array_index(folders, f);
        if (folder->role == WF_ROLE_TRASH || folder->role == WF_ROLE_JUNK)
            continue;
        GArray *messages = wf_source_list(source, folder, error);
        if (!messages)
            return FALSE;
        g_ptr_array_add(walker->walk->listings, messages);
        for (guint m = 0; m < messages->len; m++) {
            WfWalkItem item = {walker->argument, source,
                               g_array_index(messages, WfSourceMessage, m)};
            if (!item.message.deleted)
                g_array_append_val(walker->walk->items, item);
        }
    }
    return TRUE;
}

static gboolean add_directory(Walker *walker, const char *path, GError **error)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    if (!directory)
        return wf_fail_errno(error, errno, "cannot read %s", path);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(directory));)
        if (name[0] != '.')
            g_ptr_array_add(entries, g_build_filename(path, name, NULL));
    g_ptr_array_sort(entries, wf_compare_strings);

    for (guint i = 0; i < entries->len; i++) {
        const char *entry = g_ptr_array_index(entries, i);
        if (g_file_test(entry, G_FILE_TEST_IS_SYMLINK) && g_file_test(entry, G_FILE_TEST_IS_DIR))
            continue;
        g_autoptr(GError) problem = NULL;
        if (!add_path(walker, entry, &problem))
            g_ptr_array_add(walker->skipped, g_strdup(problem->message));
    }
    return TRUE;
}

static gboolean add_path(Walker *walker, const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return wf_fail_errno(error, errno, "cannot read %s", path);
    if (S_ISDIR(status.st_mode))
        return is_maildir(path) ? add_mailbox(walker, path, error)
                                : add_directory(walker, path, error);
    if (!S_ISREG(status.st_mode))
        return wf_fail(error, WF_ERROR_NO_INPUT, "%s is neither a file nor a directory", path);
    if (status.st_size > 0 && wf_mbox_check(path, NULL))
        return add_mailbox(walker, path, error);
    WfWalkItem item = {.argument = walker->argument};
    item.message.path = g_string_chunk_insert(walker->walk->paths, path);
    g_array_append_val(walker->walk->items, item);
    return TRUE;
}

WfWalk *wf_walk(char **paths, GPtrArray *skipped, GError **error)
{
    g_autoptr(WfWalk) walk = g_new(WfWalk, 1);
    *walk = (WfWalk){g_array_new(FALSE, FALSE, sizeof(WfWalkItem)),
                     g_ptr_array_new_with_free_func((GDestroyNotify)wf_source_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                     g_string_chunk_new(BUFSIZ)};
    for (Walker walker = {walk, 0, skipped}; paths[walker.argument]; walker.argument++) {
        const char *typed = paths[walker.argument];
        g_autofree char *path = *typed ? g_canonicalize_filename(typed, NULL) : g_strdup("");
        if (!add_path(&walker, path, error))
            return NULL;
    }
    return g_steal_pointer(&walk);
}

void wf_walk_free(WfWalk *walk)
{
    g_array_unref(walk->items);
    g_ptr_array_unref(walk->listings);
    g_ptr_array_unref(walk->sources);
    g_string_chunk_free(walk->paths);
    g_free(walk);
}
