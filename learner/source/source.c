#include "learner/source.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/message.h"
#include "learner/source/maildir.h"
#include "learner/source/mbox.h"
#include "learner/source/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct WfSource {
    char *path;
    GPtrArray *folders;
    const WfSourceKind *kind; /* NULL for files */
    void *data;
};

static void folder_free(gpointer data)
{
    WfSourceFolder *folder = data;
    g_free(folder->name);
    g_free(folder->path);
    g_free(folder);
}

GPtrArray *wf_source_folders_new(void)
{
    return g_ptr_array_new_with_free_func(folder_free);
}

static int compare_folders(gconstpointer a, gconstpointer b)
{
    const WfSourceFolder *first = *(WfSourceFolder *const *)a;
    const WfSourceFolder *second = *(WfSourceFolder *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->path, second->path);
}

WfSource *wf_source_new(const char *path, GPtrArray *folders, const WfSourceKind *kind, void *data)
{
    for (guint i = 0; i < folders->len; i++) {
        WfSourceFolder *folder = folders->pdata[i];
        if (folder->role == WF_ROLE_ORDINARY)
            folder->role = wf_folder_role(folder->name);
    }
    g_ptr_array_sort(folders, compare_folders);
    WfSource *source = g_new(WfSource, 1);
    *source = (WfSource){g_strdup(path), folders, kind, data};
    return source;
}

WfSource *wf_source_open(const char *path, GError **error)
{
    g_autofree char *resolved = realpath(path, NULL);
    if (!resolved) {
        wf_fail_errno(error, errno, "cannot read %s", path);
        return NULL;
    }
    GPtrArray *folders = wf_tree_folders(resolved, error);
    return folders ? wf_source_new(resolved, folders, NULL, NULL) : NULL;
}

GPtrArray *wf_sources_open(char **paths, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)wf_source_free);
    for (char **path = paths; *path; path++) {
        WfSource *source = wf_source_open(*path, error);
        if (!source)
            return NULL;
        g_ptr_array_add(sources, source);
    }
    return g_steal_pointer(&sources);
}

void wf_source_free(WfSource *source)
{
    if (!source)
        return;
    if (source->kind)
        source->kind->free(source->data);
    g_free(source->path);
    g_ptr_array_unref(source->folders);
    g_free(source);
}

const char *wf_source_path(const WfSource *source)
{
    return source->path;
}

const GPtrArray *wf_source_folders(const WfSource *source)
{
    return source->folders;
}

static void message_clear(gpointer message)
{
    g_free(((WfSourceMessage *)message)->path);
}

GArray *wf_source_list(const WfSource *source, const WfSourceFolder *folder, GError **error)
{
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(WfSourceMessage));
    g_array_set_clear_func(messages, message_clear);
    if (source->kind)
        return source->kind->list(source->data, folder, messages, error)
                   ? g_steal_pointer(&messages)
                   : NULL;
    gboolean listed = folder->foreign || (g_file_test(folder->path, G_FILE_TEST_IS_DIR)
                                              ? wf_maildir_list(folder->path, messages, error)
                                              : wf_mbox_list(folder->path, messages, error));
    return listed ? g_steal_pointer(&messages) : NULL;
}

void wf_source_expect(const WfSource *source, const WfSourceMessage *message)
{
    if (source->kind)
        source->kind->expect(source->data, message);
}

GBytes *wf_source_read(const WfSource *source, const WfSourceMessage *message, GError **error)
{
    if (source->kind)
        return source->kind->read(source->data, message, error);
    struct stat status;
    int fd = wf_file_open(message->path, &status, error);
    if (fd < 0)
        return NULL;
    g_autoptr(GByteArray) bytes =
        message->length < 0 ? wf_file_read(fd, message->path, status.st_size, WF_MESSAGE_MAX, error)
                            : wf_mbox_read(fd, message, error);
    close(fd);
    if (!bytes)
        return NULL;
    const char *problem = wf_file_problem(wf_range_of_array(bytes));
    if (problem) {
        wf_fail(error, WF_ERROR_DATA, "%s is not a mail message: %s", message->path, problem);
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
