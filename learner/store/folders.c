#include "learner/store/folders.h"

#include "learner/error.h"

#define ROLE_KEY "role of "

/* The folder's name follows this struct. The record is not a GVariant, which would be too slow for
 * a milter that may load all folders for each message. */
typedef struct {
    gint64 newest;
    guint64 source;
    guint16 choice, hold;
    guint32 deleted;
} StoredFolder;

struct WfFolders {
    GPtrArray *by_id;
    GHashTable *by_name;
};

static void free_folder(WfFolder *folder)
{
    if (folder)
        g_free(folder->name);
    g_free(folder);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfFolder, free_folder)

static WfFolder *decode(WfSlice value)
{
    StoredFolder stored = {0};
    gsize head = MIN(value.size, sizeof stored);
    memcpy(&stored, value.data, head);
    WfFolder *folder = g_new(WfFolder, 1);
    *folder = (WfFolder){
        .name = g_utf8_make_valid((const char *)value.data + head, (gssize)(value.size - head)),
        .choice = MIN(stored.choice, WF_CHOICE_OFF),
        .newest = wf_time_clamp(stored.newest),
        .source = stored.source,
        .hold = MIN(stored.hold, WF_HOLD_LAST_STORED),
        .deleted = stored.deleted != 0,
    };
    return folder;
}

static void put(WfTxn *txn, WfSlice key, const WfFolder *folder)
{
    StoredFolder stored = {folder->newest, folder->source, folder->choice, folder->hold,
                           folder->deleted != FALSE};
    g_autoptr(GString) record = g_string_new_len((const char *)&stored, sizeof stored);
    g_string_append(record, folder->name);
    wf_txn_put(txn, WF_TABLE_FOLDERS, key, (WfSlice){record->str, record->len});
}

static WfFolder *insert(WfFolders *folders, guint32 id, WfFolder *folder)
{
    folder->id = id;
    g_ptr_array_set_size(folders->by_id, (int)id);
    g_ptr_array_add(folders->by_id, folder);
    g_hash_table_replace(folders->by_name, folder->name, folder);
    return folder;
}

WfFolders *wf_folders_load(WfTxn *txn)
{
    WfFolders *folders = g_new(WfFolders, 1);
    folders->by_id = g_ptr_array_new_with_free_func((GDestroyNotify)free_folder);
    folders->by_name = g_hash_table_new(g_str_hash, g_str_equal);

    g_autoptr(WfCursor) cursor = wf_cursor_new(txn, WF_TABLE_FOLDERS);
    WfSlice key;
    WfSlice value;
    guint32 id;
    while (wf_cursor_next(cursor, &key, &value) && wf_txn_unpack(txn, key, &id, sizeof id)) {
        id = wf_key_rising(id);
        gboolean in_order = folders->by_id->len ? id >= folders->by_id->len : id == WF_INBOX_ID;
        if (in_order && id < WF_FOLDERS_MAX)
            insert(folders, id, decode(value));
        else
            wf_txn_damaged(txn, "a folder");
    }
    if (folders->by_id->len == 0)
        wf_folders_ensure(folders, WF_INBOX, NULL);
    return folders;
}

void wf_folders_free(WfFolders *folders)
{
    if (!folders)
        return;
    g_hash_table_unref(folders->by_name);
    g_ptr_array_unref(folders->by_id);
    g_free(folders);
}

void wf_folders_save(const WfFolders *folders, WfTxn *txn)
{
    for (guint32 id = 0; id < folders->by_id->len; id++) {
        guint32 key = wf_key_rising(id);
        if (wf_folders_get(folders, id))
            put(txn, WF_SLICE(key), wf_folders_get(folders, id));
    }
}

guint32 wf_folders_limit(const WfFolders *folders)
{
    return folders->by_id->len;
}

WfFolder *wf_folders_get(const WfFolders *folders, guint32 id)
{
    return id < folders->by_id->len ? g_ptr_array_index(folders->by_id, id) : NULL;
}

WfFolder *wf_folders_find(const WfFolders *folders, const char *name)
{
    return g_hash_table_lookup(folders->by_name, name);
}

const char *wf_folders_name(const WfFolders *folders, guint32 id)
{
    const WfFolder *folder = wf_folders_get(folders, id);
    return folder ? folder->name : NULL;
}

WfFolder *wf_folders_ensure(WfFolders *folders, const char *name, GError **error)
{
    WfFolder *folder = wf_folders_find(folders, name);
    if (folder)
        return folder;
    if (folders->by_id->len >= WF_FOLDERS_MAX) {
        wf_fail(error, WF_ERROR_DATA, "a mailbox cannot have more than %u folders", WF_FOLDERS_MAX);
        return NULL;
    }
    folder = g_new0(WfFolder, 1);
    folder->name = g_strdup(name);
    return insert(folders, folders->by_id->len, folder);
}

void wf_folders_rename(WfFolders *folders, WfFolder *folder, const char *name)
{
    g_hash_table_remove(folders->by_name, folder->name);
    g_free(folder->name);
    folder->name = g_strdup(name);
    g_hash_table_replace(folders->by_name, folder->name, folder);
}

gint64 wf_folders_newest(const WfFolders *folders)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    gint64 newest = 0;
    for (guint32 id = 0; id < folders->by_id->len; id++) {
        const WfFolder *folder = wf_folders_get(folders, id);
        if (folder && !wf_time_is_future(folder->newest, now))
            newest = MAX(newest, folder->newest);
    }
    return newest;
}

void wf_folder_put_back(WfTxn *txn, WfSlice key, const WfSlice *before, gboolean may_be_used)
{
    WfSlice value;
    guint32 id;
    if (!wf_txn_unpack(txn, key, &id, sizeof id) || !wf_txn_get(txn, WF_TABLE_FOLDERS, key, &value))
        return;
    g_autoptr(WfFolder) now = decode(value);
    gboolean made = !before && now->source == 0 && id != WF_INBOX_ID;
    if (made && !may_be_used) {
        wf_txn_delete(txn, WF_TABLE_FOLDERS, key);
        return;
    }
    g_autoptr(WfFolder) old = before ? decode(*before) : g_new0(WfFolder, 1);
    now->choice = old->choice;
    now->newest = old->newest;
    if (now->source == 0)
        now->deleted = made || old->deleted;
    put(txn, key, now);
}

WfFolderRole wf_folder_role_get(WfTxn *txn, const char *name)
{
    g_autofree char *key = g_strconcat(ROLE_KEY, name, NULL);
    WfSlice value;
    guint8 role = WF_ROLE_ORDINARY;
    if (wf_txn_get(txn, WF_TABLE_META, wf_slice_text(key), &value))
        wf_txn_unpack(txn, value, &role, sizeof role);
    return MIN(role, WF_ROLE_VIRTUAL);
}

void wf_folder_role_put(WfTxn *txn, const char *name, WfFolderRole role)
{
    g_autofree char *key = g_strconcat(ROLE_KEY, name, NULL);
    guint8 value = role;
    if (role == WF_ROLE_ORDINARY)
        wf_txn_delete(txn, WF_TABLE_META, wf_slice_text(key));
    else
        wf_txn_put(txn, WF_TABLE_META, wf_slice_text(key), WF_SLICE(value));
}
