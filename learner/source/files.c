#include "learner/source/files.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/message.h"
#include "learner/source/file-watch.h"
#include "learner/source/layout.h"
#include "learner/source/loose.h"
#include "learner/source/maildir-move.h"
#include "learner/source/maildir.h"
#include "learner/source/mbox.h"
#include "learner/source/subscriptions.h"
#include "learner/source/tree.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    char *root;
    WfFileWatch *watch; /* NULL until the first wait */
} Files;

static void free_files(void *data)
{
    Files *files = data;
    wf_file_watch_free(files->watch);
    g_free(files->root);
    g_free(files);
}

static void free_file_folder(void *data)
{
    WfFileFolder *folder = data;
    g_clear_pointer(&folder->labelled, g_array_unref);
    g_free(folder);
}

WfSourceFolder *wf_file_folder_new(const char *name, const char *path, WfFileFormat format)
{
    /* The programs that own these keep indexes and locks that a change of ours would upset. */
    static const char *const read_only[] = {
        [WF_FORMAT_MAILDIR] = NULL,
        [WF_FORMAT_MOZILLA_MAILDIR] = "Thunderbird's own files are only read",
        [WF_FORMAT_MBOX] = "mbox files are only read",
        [WF_FORMAT_LOOSE] = "folders of loose message files are only read",
        [WF_FORMAT_LABEL] = "an export from Gmail is only read",
    };
    WfFileFolder *data = g_new(WfFileFolder, 1);
    *data = (WfFileFolder){format, format == WF_FORMAT_LABEL ? wf_source_messages_new() : NULL};
    WfSourceFolder *folder = wf_source_folder_new(name, path);
    folder->read_only = read_only[format];
    folder->kind_data = data;
    folder->free_kind_data = free_file_folder;
    return folder;
}

static WfFileFormat format_of(const WfSourceFolder *folder)
{
    return ((const WfFileFolder *)folder->kind_data)->format;
}

static gboolean list(G_GNUC_UNUSED void *files, const WfSourceFolder *folder, GArray *messages,
                     GError **error)
{
    const WfFileFolder *data = folder->kind_data;
    switch (data->format) {
    case WF_FORMAT_MAILDIR:
        return wf_maildir_list(folder->path, messages, error);
    case WF_FORMAT_MOZILLA_MAILDIR:
        if (!wf_maildir_list(folder->path, messages, error))
            return FALSE;
        for (guint i = 0; i < messages->len; i++)
            wf_loose_read_flags(&g_array_index(messages, WfSourceMessage, i));
        return TRUE;
    case WF_FORMAT_MBOX:
        return wf_mbox_list(folder->path, messages, error);
    case WF_FORMAT_LOOSE:
        return wf_loose_list(folder->path, messages, error);
    default:
        for (guint i = 0; i < data->labelled->len; i++)
            wf_mbox_add_copy(messages, &g_array_index(data->labelled, WfSourceMessage, i));
        return TRUE;
    }
}

/* Only a message within an mbox has an address. Any other is a whole file. */
static GBytes *read_message(G_GNUC_UNUSED void *files, const WfSourceMessage *message,
                            GError **error)
{
    struct stat status;
    int fd = wf_file_open(message->path, &status, error);
    if (fd < 0)
        return NULL;
    g_autoptr(GByteArray) bytes =
        message->address ? wf_mbox_read(fd, message, error)
                         : wf_file_read(fd, message->path, status.st_size, WF_MESSAGE_MAX, error);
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

static const char *obstacle(G_GNUC_UNUSED void *files, const WfSourceMessage *message,
                            const WfSourceFolder *to)
{
    return wf_maildir_keeps_keywords(message->path, message->folder->path, to->path)
               ? NULL
               : "its tags would change; move it in your mail program";
}

static void move(G_GNUC_UNUSED void *files, const WfSourceFolder *from, const WfSourceFolder *to,
                 const GPtrArray *moves)
{
    wf_maildir_move(from->path, to->path, moves);
}

static WfSourceFolder *create(void *files, const WfSource *source, const char *name, GError **error)
{
    const WfSourceFolder *inbox = wf_layout_inbox_for(source, name, error);
    g_autofree char *path = inbox ? wf_layout_new_path(source, inbox, name, error) : NULL;
    if (!path || !wf_maildir_create(path, inbox->path, error))
        return NULL;
    wf_subscriptions_change(((Files *)files)->root, name, TRUE);
    WfSourceFolder *folder = wf_file_folder_new(name, path, WF_FORMAT_MAILDIR);
    folder->account = g_strdup(inbox->account);
    return folder;
}

static gboolean remove_empty(void *files, const WfSourceFolder *folder)
{
    if (!wf_maildir_remove_empty(folder->path))
        return FALSE;
    wf_subscriptions_change(((Files *)files)->root, folder->name, FALSE);
    return TRUE;
}

static gboolean append(G_GNUC_UNUSED void *files, const WfSourceFolder *folder, GBytes *message,
                       GError **error)
{
    return wf_maildir_append(folder->path, message, error);
}

static GPtrArray *refresh(void *files, GError **error)
{
    return wf_tree_folders(((Files *)files)->root, error);
}

static gboolean wait_for_change(void *data, const WfSource *source, int stop_fd, guint milliseconds,
                                WfSourceChanges *changes, GError **error)
{
    Files *files = data;
    if (!files->watch)
        files->watch = wf_file_watch_new(error);
    return files->watch &&
           wf_file_watch_wait(files->watch, source, stop_fd, milliseconds, changes, error);
}

static char *delivery_path(G_GNUC_UNUSED void *files, const WfSourceFolder *folder)
{
    if (format_of(folder) == WF_FORMAT_MAILDIR)
        return g_strconcat(folder->path, "/", NULL);
    return format_of(folder) == WF_FORMAT_MBOX ? g_strdup(folder->path) : NULL;
}

/* Whether someone has typed their mail address, their server or a URL of another kind. */
static gboolean looks_like_an_account(const char *path)
{
    return strstr(path, "://") ||
           (!strchr(path, '/') && (strchr(path, '@') || g_str_has_prefix(path, "imap")));
}

WfSource *wf_files_open(const char *path, GError **error)
{
    static const WfSourceKind kind = {.list = list,
                                      .read = read_message,
                                      .obstacle = obstacle,
                                      .move = move,
                                      .create = create,
                                      .remove_empty = remove_empty,
                                      .append = append,
                                      .refresh = refresh,
                                      .wait = wait_for_change,
                                      .delivery_path = delivery_path,
                                      .free = free_files};
    g_autofree char *resolved = realpath(path, NULL);
    if (!resolved && errno == ENOENT && looks_like_an_account(path)) {
        wf_fail_hint(error, WF_ERROR_NO_INPUT,
                     "write an IMAP account like imaps://ana@example.org@imap.example.org",
                     "there is no file or directory %s", path);
        return NULL;
    }
    if (!resolved) {
        wf_fail_errno(error, errno, "cannot read %s", path);
        return NULL;
    }
    GPtrArray *folders = wf_tree_folders(resolved, error);
    if (!folders)
        return NULL;
    Files *files = g_new0(Files, 1);
    files->root = g_strdup(resolved);
    return wf_source_new(resolved, folders, &kind, files);
}
