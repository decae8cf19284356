#include "learner/source/kind.h"

#include "learner/error.h"
#include "learner/imap.h"
#include "learner/message.h"
#include "learner/source/files.h"
#include "learner/source/imap-source.h"

#include <string.h>

struct WfSource {
    char *path;
    GPtrArray *folders;
    GPtrArray *removed; /* folders that lists of messages may still point to */
    const WfSourceKind *kind;
    void *data;
    GHashTable *lists; /* by folder, after wf_source_keep_lists(); else NULL */
};

WfSourceFolder *wf_source_folder_new(const char *name, const char *path)
{
    WfSourceFolder *folder = g_new(WfSourceFolder, 1);
    *folder = (WfSourceFolder){.name = g_strdup(name), .path = g_strdup(path)};
    return folder;
}

static void free_folder(void *data)
{
    WfSourceFolder *folder = data;
    if (folder->free_kind_data)
        folder->free_kind_data(folder->kind_data);
    g_free(folder->name);
    g_free(folder->path);
    g_free(folder->account);
    g_free(folder->unread);
    g_free(folder);
}

GPtrArray *wf_source_folders_new(void)
{
    return g_ptr_array_new_with_free_func(free_folder);
}

static int compare_folders(const void *a, const void *b)
{
    const WfSourceFolder *first = *(WfSourceFolder *const *)a;
    const WfSourceFolder *second = *(WfSourceFolder *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->path, second->path);
}

static void give_role(WfSourceFolder *folder)
{
    if (folder->role == WF_ROLE_ORDINARY)
        folder->role = wf_folder_role(folder->name);
    if (folder->role == WF_ROLE_ORDINARY && folder->account)
        folder->role = wf_folder_role(folder->name + strlen(folder->account));
}

static gboolean is_own(const WfSourceFolder *folder)
{
    return !folder->foreign && !folder->unread;
}

static const char *name_in_account(const WfSourceFolder *folder)
{
    return folder->name + (folder->account ? strlen(folder->account) : 0);
}

/* Whether a folder such as Invoices/Sent only happens to have that name. Its account must keep its
 * sent mail elsewhere, and Invoices must not look like an old account, with an inbox or a trash of
 * its own. */
static gboolean is_namesake(const GPtrArray *folders, GHashTable *doubtful,
                            const WfSourceFolder *folder)
{
    const char *name = name_in_account(folder);
    gsize parent = (gsize)(name - folder->name) + wf_folder_doubtful_level(name);
    gboolean has_real_one = FALSE;
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *other = folders->pdata[i];
        WfFolderRole role = other->role;
        if (role != folder->role && role != WF_ROLE_ORDINARY &&
            strncmp(other->name, folder->name, parent) == 0 && !strchr(other->name + parent, '/'))
            return FALSE;
        has_real_one |= role == folder->role && is_own(other) &&
                        !g_hash_table_contains(doubtful, other) &&
                        g_strcmp0(other->account, folder->account) == 0;
    }
    return has_real_one;
}

/* Gives each folder its role, and sorts them. */
static void arrange(GPtrArray *folders)
{
    g_autoptr(GHashTable) doubtful = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < folders->len; i++) {
        WfSourceFolder *folder = folders->pdata[i];
        if (folder->role == WF_ROLE_ORDINARY && wf_folder_doubtful_level(folder->name) &&
            wf_folder_doubtful_level(name_in_account(folder)))
            g_hash_table_add(doubtful, folder);
        give_role(folder);
    }
    /* All are judged before any role changes, so that their order does not matter. */
    g_autoptr(GPtrArray) namesakes = g_ptr_array_new();
    for (guint i = 0; i < folders->len; i++)
        if (g_hash_table_contains(doubtful, folders->pdata[i]) &&
            is_namesake(folders, doubtful, folders->pdata[i]))
            g_ptr_array_add(namesakes, folders->pdata[i]);
    for (guint i = 0; i < namesakes->len; i++)
        ((WfSourceFolder *)namesakes->pdata[i])->role = WF_ROLE_ORDINARY;
    g_ptr_array_sort(folders, compare_folders);
}

WfSource *wf_source_new(const char *path, GPtrArray *folders, const WfSourceKind *kind, void *data)
{
    arrange(folders);
    WfSource *source = g_new(WfSource, 1);
    *source = (WfSource){g_strdup(path), folders, wf_source_folders_new(), kind, data, NULL};
    return source;
}

WfSource *wf_source_open(const char *path, GError **error)
{
    return wf_imap_is_url(path) ? wf_imap_open(path, error) : wf_files_open(path, error);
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
    g_clear_pointer(&source->lists, g_hash_table_unref);
    g_ptr_array_unref(source->folders);
    g_ptr_array_unref(source->removed);
    source->kind->free(source->data);
    g_free(source->path);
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

const WfSourceFolder *wf_source_find(const WfSource *source, const char *name)
{
    /* An old export that is kept among the mail may have folders of the same names. */
    const WfSourceFolder *best = NULL;
    for (guint i = 0; i < source->folders->len; i++) {
        const WfSourceFolder *folder = source->folders->pdata[i];
        if (is_own(folder) && g_str_equal(folder->name, name) && (!best || best->read_only))
            best = folder;
    }
    return best;
}

const WfSourceFolder *wf_source_find_path(const WfSource *source, const char *path)
{
    for (guint i = 0; i < source->folders->len; i++) {
        const WfSourceFolder *folder = source->folders->pdata[i];
        if (is_own(folder) && g_str_equal(folder->path, path))
            return folder;
    }
    return NULL;
}

const WfSourceFolder *wf_source_find_role(const WfSource *source, WfFolderRole role)
{
    const WfSourceFolder *best = NULL;
    /* Trash comes before Projects/Trash, and INBOX before another account's. */
    for (guint i = 0; i < source->folders->len; i++) {
        const WfSourceFolder *folder = source->folders->pdata[i];
        if (is_own(folder) && folder->role == role &&
            (!best || strlen(folder->name) < strlen(best->name)))
            best = folder;
    }
    return best ? wf_source_find(source, best->name) : NULL;
}

static void clear_message(void *data)
{
    WfSourceMessage *message = data;
    g_free(message->path);
    g_free(message->address);
}

GArray *wf_source_messages_new(void)
{
    GArray *messages = g_array_new(FALSE, FALSE, sizeof(WfSourceMessage));
    g_array_set_clear_func(messages, clear_message);
    return messages;
}

void wf_source_set_key(WfSourceMessage *message, const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)text, -1);
    gsize length = sizeof message->key;
    g_checksum_get_digest(checksum, message->key, &length);
}

GArray *wf_source_list(const WfSource *source, const WfSourceFolder *folder, GError **error)
{
    GArray *kept = source->lists ? g_hash_table_lookup(source->lists, folder) : NULL;
    if (kept)
        return g_array_ref(kept);
    g_autoptr(GArray) messages = wf_source_messages_new();
    if (is_own(folder) && !source->kind->list(source->data, folder, messages, error))
        return NULL;
    for (guint i = 0; i < messages->len; i++)
        g_array_index(messages, WfSourceMessage, i).folder = folder;
    if (source->lists)
        g_hash_table_insert(source->lists, (void *)folder, g_array_ref(messages));
    return g_steal_pointer(&messages);
}

void wf_source_keep_lists(WfSource *source)
{
    if (!source->lists)
        source->lists = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
}

void wf_source_expect(const WfSource *source, const WfSourceMessage *message)
{
    if (source->kind->expect)
        source->kind->expect(source->data, message);
}

GBytes *wf_source_read(const WfSource *source, const WfSourceMessage *message, GError **error)
{
    return source->kind->read(source->data, message, error);
}

WfDigest *wf_source_digest(const WfSource *source, const WfSourceMessage *message, GError **error)
{
    g_autoptr(GBytes) bytes = wf_source_read(source, message, error);
    if (!bytes)
        return NULL;
    WfDigest *digest = wf_digest_read(bytes, WF_READ_TEXT, error);
    if (!digest)
        g_prefix_error(error, "%s: ", message->path);
    return digest;
}

gboolean wf_source_check(const WfSource *source, GError **error)
{
    return !source->kind->check || source->kind->check(source->data, error);
}

static gboolean check_writable(const WfSourceFolder *folder, GError **error)
{
    const char *cause = is_own(folder) ? folder->read_only : "it is not one of your own folders";
    return !cause ||
           wf_fail(error, WF_ERROR_DATA, "whyfolder cannot change %s: %s", folder->path, cause);
}

const char *wf_source_obstacle(const WfSource *source, const WfSourceMessage *message,
                               const WfSourceFolder *to)
{
    if (message->folder->read_only)
        return message->folder->read_only;
    if (to->read_only)
        return "that folder is no Maildir; move it in your mail program";
    if (to->role != WF_ROLE_ORDINARY && to->role != WF_ROLE_INBOX && to->role != WF_ROLE_ARCHIVE)
        return "mail is never filed into such a folder";
    /* The program that syncs them would upload it to the other account's provider. */
    if (g_strcmp0(message->folder->account, to->account) != 0)
        return "that folder belongs to another account";
    return source->kind->obstacle ? source->kind->obstacle(source->data, message, to) : NULL;
}

/* Carries out the first of the moves, and with it all that go between the same two folders. */
static void move_alike(WfSource *source, WfSourceMove *moves, guint count)
{
    const WfSourceFolder *from = moves->message->folder;
    const WfSourceFolder *to = moves->to;
    g_autoptr(GPtrArray) alike = g_ptr_array_new();
    for (WfSourceMove *move = moves; move < moves + count; move++)
        if (move->message->folder == from && move->to == to && check_writable(from, &move->error) &&
            check_writable(to, &move->error))
            g_ptr_array_add(alike, move);
    if (alike->len > 0)
        source->kind->move(source->data, from, to, alike);
}

void wf_source_move(WfSource *source, WfSourceMove *moves, guint count)
{
    for (guint i = 0; i < count; i++)
        if (!moves[i].new_path && !moves[i].error)
            move_alike(source, moves + i, count - i);
}

gboolean wf_source_check_create(const WfSource *source, GError **error)
{
    const char *cause = "it has no inbox";
    for (guint i = 0; cause && i < source->folders->len; i++) {
        const WfSourceFolder *folder = source->folders->pdata[i];
        if (is_own(folder) && folder->role == WF_ROLE_INBOX)
            cause = folder->read_only;
    }
    return !cause ||
           wf_fail(error, WF_ERROR_DATA, "cannot create a folder in %s: %s", source->path, cause);
}

const WfSourceFolder *wf_source_create(WfSource *source, const char *name, GError **error)
{
    const WfSourceFolder *existing = wf_source_find(source, name);
    if (existing)
        return existing;
    WfSourceFolder *folder = wf_source_check_create(source, error)
                                 ? source->kind->create(source->data, source, name, error)
                                 : NULL;
    if (!folder)
        return NULL;
    give_role(folder);
    g_ptr_array_add(source->folders, folder);
    g_ptr_array_sort(source->folders, compare_folders);
    return folder;
}

gboolean wf_source_remove_empty(WfSource *source, const WfSourceFolder *folder)
{
    guint index;
    if (folder->role == WF_ROLE_INBOX || !check_writable(folder, NULL) ||
        !g_ptr_array_find(source->folders, folder, &index) ||
        !source->kind->remove_empty(source->data, folder))
        return FALSE;
    g_ptr_array_add(source->removed, g_ptr_array_steal_index(source->folders, index));
    return TRUE;
}

gboolean wf_source_append(WfSource *source, const WfSourceFolder *folder, GBytes *message,
                          GError **error)
{
    return check_writable(folder, error) &&
           source->kind->append(source->data, folder, message, error);
}

static gboolean check_watchable(const WfSource *source, GError **error)
{
    return source->kind->wait || wf_fail(error, WF_ERROR_DATA, "cannot watch %s", source->path);
}

gboolean wf_source_refresh(WfSource *source, GError **error)
{
    GPtrArray *folders =
        check_watchable(source, error) ? source->kind->refresh(source->data, error) : NULL;
    if (!folders)
        return FALSE;
    arrange(folders);
    g_ptr_array_unref(source->folders);
    g_ptr_array_set_size(source->removed, 0);
    source->folders = folders;
    return TRUE;
}

gboolean wf_source_wait(WfSource *source, int stop_fd, guint milliseconds, WfSourceChanges *changes,
                        GError **error)
{
    *changes = WF_CHANGE_NONE;
    return check_watchable(source, error) &&
           source->kind->wait(source->data, source, stop_fd, milliseconds, changes, error);
}

char *wf_source_delivery_path(const WfSource *source, const WfSourceFolder *folder)
{
    return source->kind->delivery_path ? source->kind->delivery_path(source->data, folder) : NULL;
}
