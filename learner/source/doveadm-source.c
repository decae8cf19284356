/* The kind of source that is a user's mail in Dovecot. A folder's path is its IMAP name. */
#include "learner/doveadm.h"

#include "learner/error.h"
#include "learner/namespaces.h"
#include "learner/source/doveadm-fetch.h"
#include "learner/source/kind.h"

#include <jansson.h>
#include <string.h>

#define DECIMAL 10

/* A folder's `kind_data`. */
typedef struct {
    char *guid;
    WfTexts *texts;
} Box;

typedef struct {
    WfDoveadm *doveadm;
    WfDoveadm *own_doveadm; /* the same, if it is ours to free */
    WfNamespaces *namespaces;
    gboolean keeps_subscriptions;
    GMutex lock;
} Dovecot;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static void free_box(void *data)
{
    Box *box = data;
    wf_texts_free(box->texts);
    g_free(box->guid);
    g_free(box);
}

static const Box *box_of(const WfSourceFolder *folder)
{
    return folder->kind_data;
}

static void free_dovecot(void *data)
{
    Dovecot *dovecot = data;
    wf_namespaces_free(dovecot->namespaces);
    wf_doveadm_free(dovecot->own_doveadm);
    g_mutex_clear(&dovecot->lock);
    g_free(dovecot);
}

static json_t *ask(Dovecot *dovecot, WfQuery query, const char *folder, const char *guid,
                   GError **error)
{
    g_autoptr(GBytes) output = wf_doveadm_ask(dovecot->doveadm, query, folder, guid, "", error);
    if (!output)
        return NULL;
    json_t *rows = json_loadb(g_bytes_get_data(output, NULL), g_bytes_get_size(output), 0, NULL);
    if (!rows)
        wf_fail(error, WF_ERROR_IO, "cannot make sense of what doveadm printed");
    return rows;
}

static const char *cell(const json_t *rows, gsize row, const char *column)
{
    const char *text = json_string_value(json_object_get(json_array_get(rows, row), column));
    return text ? text : "";
}

static guint32 uid_in(const json_t *rows, gsize row)
{
    return (guint32)g_ascii_strtoull(cell(rows, row, "uid"), NULL, DECIMAL);
}

static WfSourceMessage describe(const WfSourceFolder *folder, const json_t *rows, gsize row)
{
    const char *flags = cell(rows, row, "flags");
    const char *size = cell(rows, row, "size.virtual");
    const WfDovecotAddress address = {uid_in(rows, row), g_ascii_strtoll(size, NULL, DECIMAL)};
    WfSourceMessage message = {
        .path = g_strdup_printf("%s, UID %u", folder->path, address.uid),
        .modified = g_ascii_strtoll(cell(rows, row, "date.received.unixtime"), NULL, DECIMAL),
        .seen = strstr(flags, "\\Seen") != NULL,
        .flagged = strstr(flags, "\\Flagged") != NULL,
        .deleted = strstr(flags, "\\Deleted") || strstr(flags, "\\Draft"),
        .address = g_memdup2(&address, sizeof address),
    };
    /* A message's GUID stays the same when it is moved, so it makes the best key. Some storage
     * formats have no GUIDs. */
    const char *guid = cell(rows, row, "guid");
    g_autofree char *key = *guid ? g_strconcat(guid, " ", size, NULL)
                                 : g_strconcat(box_of(folder)->guid, message.path, NULL);
    wf_source_set_key(&message, key);
    return message;
}

static gboolean list(void *data, const WfSourceFolder *folder, GArray *messages, GError **error)
{
    g_autoptr(json_t) rows =
        ask(data, WF_QUERY_MESSAGES, folder->path, box_of(folder)->guid, error);
    for (gsize row = 0; row < json_array_size(rows); row++) {
        WfSourceMessage message = describe(folder, rows, row);
        g_array_append_val(messages, message);
    }
    return rows != NULL;
}

static void expect(G_GNUC_UNUSED void *data, const WfSourceMessage *message)
{
    wf_texts_expect(box_of(message->folder)->texts, message);
}

static GBytes *read_text(void *data, const WfSourceMessage *message, GError **error)
{
    Dovecot *dovecot = data;
    g_mutex_lock(&dovecot->lock);
    GBytes *text = wf_texts_read(box_of(message->folder)->texts, message, error);
    g_mutex_unlock(&dovecot->lock);
    return text;
}

static void move_batch(Dovecot *dovecot, const WfSourceFolder *from, const WfSourceFolder *to,
                       WfSourceMove *const *moves, guint count)
{
    g_autoptr(GString) uids = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(uids, "%s%u", i ? "," : "",
                               wf_dovecot_address(moves[i]->message)->uid);
    g_autoptr(GError) error = NULL;
    wf_doveadm_move(dovecot->doveadm, from->path, box_of(from)->guid, uids->str, to->path, &error);
    for (guint i = 0; i < count; i++) {
        if (error)
            moves[i]->error = g_error_new(WF_ERROR, WF_ERROR_IO, "%s", error->message);
        else
            moves[i]->new_path = g_strdup(to->path);
    }
}

static void move(void *data, const WfSourceFolder *from, const WfSourceFolder *to,
                 const GPtrArray *moves)
{
    /* doveadm says nothing about a UID that the user has moved or deleted meanwhile. */
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) rows = ask(data, WF_QUERY_MESSAGES, from->path, box_of(from)->guid, &error);
    g_autoptr(GHashTable) uids = g_hash_table_new(NULL, NULL);
    for (gsize row = 0; row < json_array_size(rows); row++)
        g_hash_table_add(uids, GUINT_TO_POINTER(uid_in(rows, row)));

    g_autoptr(GPtrArray) present = g_ptr_array_new();
    for (guint i = 0; i < moves->len; i++) {
        WfSourceMove *one = moves->pdata[i];
        if (error)
            one->error = g_error_copy(error);
        else if (g_hash_table_contains(uids,
                                       GUINT_TO_POINTER(wf_dovecot_address(one->message)->uid)))
            g_ptr_array_add(present, one);
        else
            wf_fail(&one->error, WF_ERROR_NO_INPUT, "it is no longer there");
    }
    for (guint done = 0; done < present->len; done += WF_QUERY_UIDS_MOST)
        move_batch(data, from, to, (WfSourceMove *const *)present->pdata + done,
                   MIN(WF_QUERY_UIDS_MOST, present->len - done));
}

static WfSourceFolder *folder_new(const Dovecot *dovecot, const char *name, const char *imap_name,
                                  const char *guid)
{
    WfSourceFolder *folder = wf_source_folder_new(name, imap_name);
    Box *box = g_new(Box, 1);
    box->guid = g_strdup(guid);
    box->texts = wf_texts_new(dovecot->doveadm, folder->path, box->guid);
    folder->role = wf_namespaces_role(dovecot->namespaces, imap_name);
    folder->kind_data = box;
    folder->free_kind_data = free_box;
    return folder;
}

static gboolean tell(Dovecot *dovecot, WfQuery query, const char *imap_name, GError **error)
{
    g_autofree char *output = wf_doveadm_ask_text(dovecot->doveadm, query, imap_name, error);
    return output != NULL;
}

static WfSourceFolder *create(void *data, G_GNUC_UNUSED const WfSource *source, const char *name,
                              GError **error)
{
    Dovecot *dovecot = data;
    g_autofree char *imap_name = wf_namespaces_imap_name(dovecot->namespaces, name, error);
    if (!imap_name || !tell(dovecot, WF_QUERY_CREATE, imap_name, error))
        return NULL;
    /* A first subscription would make every other folder an unsubscribed one. */
    if (dovecot->keeps_subscriptions && !tell(dovecot, WF_QUERY_SUBSCRIBE, imap_name, error))
        return NULL;
    g_autoptr(json_t) rows = ask(dovecot, WF_QUERY_FOLDERS, imap_name, "", error);
    return rows ? folder_new(dovecot, name, imap_name, cell(rows, 0, "guid")) : NULL;
}

static gboolean remove_empty(void *data, const WfSourceFolder *folder)
{
    return !strpbrk(folder->path, "*%") && tell(data, WF_QUERY_REMOVE_EMPTY, folder->path, NULL);
}

static gboolean append(void *data, const WfSourceFolder *folder, GBytes *message, GError **error)
{
    return wf_doveadm_save(((Dovecot *)data)->doveadm, folder->path, message, error);
}

/* `seen` holds the IMAP names that other patterns have matched. */
static gboolean add_folders(Dovecot *dovecot, const char *pattern, GHashTable *seen,
                            GPtrArray *folders, GError **error)
{
    g_autoptr(json_t) rows = ask(dovecot, WF_QUERY_FOLDERS, pattern, "", error);
    for (gsize row = 0; row < json_array_size(rows); row++) {
        const char *imap_name = cell(rows, row, "mailbox");
        g_autofree char *name = wf_namespaces_folder(dovecot->namespaces, imap_name);
        if (name && g_hash_table_add(seen, g_strdup(imap_name)))
            g_ptr_array_add(folders, folder_new(dovecot, name, imap_name, cell(rows, row, "guid")));
    }
    return rows != NULL;
}

static gboolean mark_unsubscribed(Dovecot *dovecot, GPtrArray *folders, GError **error)
{
    g_autoptr(json_t) rows = ask(dovecot, WF_QUERY_SUBSCRIPTIONS, "", "", error);
    g_autoptr(GHashTable) subscribed = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize row = 0; row < json_array_size(rows); row++)
        g_hash_table_add(subscribed, (void *)cell(rows, row, "mailbox"));
    dovecot->keeps_subscriptions = json_array_size(rows) > 0;
    for (guint i = 0; dovecot->keeps_subscriptions && i < folders->len; i++) {
        WfSourceFolder *folder = folders->pdata[i];
        folder->unsubscribed = !g_str_equal(folder->name, WF_INBOX) &&
                               !g_hash_table_contains(subscribed, folder->path);
    }
    return rows != NULL;
}

static gboolean lets_others_read(const json_t *rights)
{
    for (gsize row = 0; row < json_array_size(rights); row++) {
        const char *id = cell(rights, row, "id");
        if (*id != '-' && !g_str_equal(id, "owner") && strstr(cell(rights, row, "rights"), "read"))
            return TRUE;
    }
    return FALSE;
}

static void mark_shared(Dovecot *dovecot, GPtrArray *folders)
{
    for (guint i = 0; i < folders->len; i++) {
        WfSourceFolder *folder = folders->pdata[i];
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) rights = ask(dovecot, WF_QUERY_RIGHTS, folder->path, "", &error);
        if (i == 0 && g_error_matches(error, WF_ERROR, WF_ERROR_USAGE))
            return;
        /* If the rights cannot be read, the folder is taken to be shared, so that nothing is filed
         * there. */
        folder->shared = !rights || lets_others_read(rights);
    }
}

static gboolean find_folders(Dovecot *dovecot, GPtrArray *folders, GError **error)
{
    const GPtrArray *prefixes = dovecot->namespaces->own;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!add_folders(dovecot, WF_INBOX, seen, folders, error))
        return FALSE;
    for (guint i = 0; i < prefixes->len; i++) {
        g_autofree char *pattern = g_strconcat(prefixes->pdata[i], "*", NULL);
        if (!add_folders(dovecot, pattern, seen, folders, error))
            return FALSE;
    }
    mark_shared(dovecot, folders);
    return mark_unsubscribed(dovecot, folders, error);
}

static WfSource *open_source(const WfSettings *settings, WfDoveadm *doveadm, gboolean owned,
                             GError **error)
{
    static const WfSourceKind kind = {.list = list,
                                      .expect = expect,
                                      .read = read_text,
                                      .move = move,
                                      .create = create,
                                      .remove_empty = remove_empty,
                                      .append = append,
                                      .free = free_dovecot};
    Dovecot *dovecot = g_new0(Dovecot, 1);
    dovecot->doveadm = doveadm;
    dovecot->own_doveadm = owned ? doveadm : NULL;
    dovecot->namespaces = wf_namespaces_ask(settings, doveadm, error);
    g_mutex_init(&dovecot->lock);
    g_autoptr(GPtrArray) folders = wf_source_folders_new();
    if (dovecot->namespaces && find_folders(dovecot, folders, error))
        return wf_source_new(WF_DOVECOT_SOURCE, g_steal_pointer(&folders), &kind, dovecot);
    free_dovecot(dovecot);
    return NULL;
}

WfSource *wf_dovecot_source(const WfSettings *settings, WfDoveadm *doveadm, GError **error)
{
    return open_source(settings, doveadm, FALSE, error);
}

WfSource *wf_dovecot_source_of(const WfSettings *settings, const char *user, GError **error)
{
    WfDoveadm *doveadm = wf_doveadm_new(settings, user, error);
    return doveadm ? open_source(settings, doveadm, TRUE, error) : NULL;
}
