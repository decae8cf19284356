#include "learner/doveadm.h"

#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/namespaces.h"
#include "learner/source/doveadm-fetch.h"

#include <jansson.h>
#include <string.h>

#define DECIMAL 10

/* A message's path is "FOLDER, UID 7". */
#define UID_MARK ", UID "

typedef struct {
    char *name; /* as IMAP has it */
    char *guid;
    WfTexts *texts;
} Box;

typedef struct {
    WfDoveadm *doveadm;
    GHashTable *boxes; /* by name */
    GMutex lock;
} Dovecot;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static void free_box(void *data)
{
    Box *box = data;
    wf_texts_free(box->texts);
    g_free(box->name);
    g_free(box->guid);
    g_free(box);
}

static void free_dovecot(void *data)
{
    Dovecot *dovecot = data;
    g_hash_table_unref(dovecot->boxes);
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

static WfSourceMessage describe(const Box *box, const json_t *rows, gsize row)
{
    const char *flags = cell(rows, row, "flags");
    WfSourceMessage message = {
        .path = g_strconcat(box->name, UID_MARK, cell(rows, row, "uid"), NULL),
        .offset = g_ascii_strtoll(cell(rows, row, "uid"), NULL, DECIMAL),
        .length = g_ascii_strtoll(cell(rows, row, "size.virtual"), NULL, DECIMAL),
        .modified = g_ascii_strtoll(cell(rows, row, "date.received.unixtime"), NULL, DECIMAL),
        .seen = strstr(flags, "\\Seen") != NULL,
        .deleted = strstr(flags, "\\Deleted") || strstr(flags, "\\Draft"),
    };
    /* A message's GUID outlasts a move. Some formats have none. */
    const char *guid = cell(rows, row, "guid");
    g_autofree char *key = *guid ? g_strconcat(guid, " ", cell(rows, row, "size.virtual"), NULL)
                                 : g_strconcat(box->guid, message.path, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, (const guchar *)key, -1);
    gsize length = sizeof message.key;
    g_checksum_get_digest(checksum, message.key, &length);
    return message;
}

static gboolean list(void *data, const WfSourceFolder *folder, GArray *messages, GError **error)
{
    Dovecot *dovecot = data;
    const Box *box = g_hash_table_lookup(dovecot->boxes, folder->path);
    g_autoptr(json_t) rows = ask(dovecot, WF_QUERY_MESSAGES, box->name, box->guid, error);
    for (gsize row = 0; row < json_array_size(rows); row++) {
        WfSourceMessage message = describe(box, rows, row);
        g_array_append_val(messages, message);
    }
    return rows != NULL;
}

static WfTexts *texts_of(const Dovecot *dovecot, const WfSourceMessage *message)
{
    g_autofree char *name =
        g_strndup(message->path, g_strrstr(message->path, UID_MARK) - message->path);
    return ((Box *)g_hash_table_lookup(dovecot->boxes, name))->texts;
}

static void expect(void *data, const WfSourceMessage *message)
{
    wf_texts_expect(texts_of(data, message), message);
}

static GBytes *read_text(void *data, const WfSourceMessage *message, GError **error)
{
    Dovecot *dovecot = data;
    g_mutex_lock(&dovecot->lock);
    GBytes *text = wf_texts_read(texts_of(dovecot, message), message, error);
    g_mutex_unlock(&dovecot->lock);
    return text;
}

static gboolean add_folders(Dovecot *dovecot, const WfNamespaces *namespaces, const char *pattern,
                            GPtrArray *folders, GError **error)
{
    g_autoptr(json_t) rows = ask(dovecot, WF_QUERY_FOLDERS, pattern, "", error);
    for (gsize row = 0; row < json_array_size(rows); row++) {
        const char *imap_name = cell(rows, row, "mailbox");
        g_autofree char *name = wf_namespaces_folder(namespaces, imap_name);
        if (!name || g_hash_table_contains(dovecot->boxes, imap_name))
            continue;
        Box *box = g_new(Box, 1);
        box->name = g_strdup(imap_name);
        box->guid = g_strdup(cell(rows, row, "guid"));
        box->texts = wf_texts_new(dovecot->doveadm, box->name, box->guid);
        g_hash_table_insert(dovecot->boxes, box->name, box);
        WfSourceFolder *folder = g_new(WfSourceFolder, 1);
        *folder = (WfSourceFolder){.name = g_steal_pointer(&name), .path = g_strdup(imap_name)};
        g_ptr_array_add(folders, folder);
    }
    return rows != NULL;
}

static gboolean mark_unsubscribed(Dovecot *dovecot, GPtrArray *folders, GError **error)
{
    g_autoptr(json_t) rows = ask(dovecot, WF_QUERY_SUBSCRIPTIONS, "", "", error);
    g_autoptr(GHashTable) subscribed = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize row = 0; row < json_array_size(rows); row++)
        g_hash_table_add(subscribed, (void *)cell(rows, row, "mailbox"));
    for (guint i = 0; i < folders->len && json_array_size(rows) > 0; i++) {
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
        /* In doubt, nothing is filed there. */
        folder->shared = !rights || lets_others_read(rights);
    }
}

static gboolean find_folders(Dovecot *dovecot, const WfSettings *settings, GPtrArray *folders,
                             GError **error)
{
    g_autoptr(WfNamespaces) namespaces = wf_namespaces_ask(settings, dovecot->doveadm, error);
    if (!namespaces || !add_folders(dovecot, namespaces, WF_INBOX, folders, error))
        return FALSE;
    for (guint i = 0; i < namespaces->own->len; i++) {
        g_autofree char *pattern = g_strconcat(namespaces->own->pdata[i], "*", NULL);
        if (!add_folders(dovecot, namespaces, pattern, folders, error))
            return FALSE;
    }
    mark_shared(dovecot, folders);
    return mark_unsubscribed(dovecot, folders, error);
}

WfSource *wf_dovecot_source(const WfSettings *settings, WfDoveadm *doveadm, GError **error)
{
    static const WfSourceKind kind = {list, expect, read_text, free_dovecot};
    Dovecot *dovecot = g_new(Dovecot, 1);
    dovecot->doveadm = doveadm;
    dovecot->boxes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_box);
    g_mutex_init(&dovecot->lock);
    g_autoptr(GPtrArray) folders = wf_source_folders_new();
    if (find_folders(dovecot, settings, folders, error))
        return wf_source_new("doveadm", g_steal_pointer(&folders), &kind, dovecot);
    free_dovecot(dovecot);
    return NULL;
}
