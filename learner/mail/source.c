#include "learner/mail/source.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/mail/maildir.h"
#include "learner/mail/mbox.h"
#include "learner/mail/read.h"
#include "learner/mail/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

struct WfSource {
    char *path;
    GPtrArray *folders;
};

WfSource *wf_source_open(const char *path, GError **error)
{
    g_autofree char *resolved = realpath(path, NULL);
    if (!resolved) {
        wf_fail_errno(error, errno, "cannot read %s", path);
        return NULL;
    }
    GPtrArray *folders = wf_tree_folders(resolved, error);
    if (!folders)
        return NULL;
    WfSource *source = g_new(WfSource, 1);
    *source = (WfSource){g_steal_pointer(&resolved), folders};
    return source;
}

void wf_source_free(WfSource *source)
{
    if (!source)
        return;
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

GArray *wf_source_list(G_GNUC_UNUSED const WfSource *source, const WfSourceFolder *folder,
                       GError **error)
{
    g_autoptr(GArray) messages = g_array_new(FALSE, FALSE, sizeof(WfSourceMessage));
    g_array_set_clear_func(messages, message_clear);
    gboolean listed = folder->foreign || (g_file_test(folder->path, G_FILE_TEST_IS_DIR)
                                              ? wf_maildir_list(folder->path, messages, error)
                                              : wf_mbox_list(folder->path, messages, error));
    return listed ? g_steal_pointer(&messages) : NULL;
}

GBytes *wf_source_read(G_GNUC_UNUSED const WfSource *source, const WfSourceMessage *message,
                       GError **error)
{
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
    const char *problem = wf_file_problem(wf_span_of_array(bytes));
    if (problem) {
        wf_fail(error, WF_ERROR_DATA, "%s is not a mail message: %s", message->path, problem);
        return NULL;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}
