#include "learner/ops/import/scan.h"

#include "learner/folder-name.h"

static void free_report(void *data)
{
    WfImportedFolder *report = data;
    g_free(report->name);
    g_free(report->found_as);
    g_free(report->was);
    g_free(report->skipped);
    g_free(report);
}

static WfImported *imported_new(void)
{
    WfImported *imported = g_new0(WfImported, 1);
    imported->folders = g_ptr_array_new_with_free_func(free_report);
    imported->deleted = g_ptr_array_new_with_free_func(g_free);
    imported->problems = g_ptr_array_new_with_free_func(g_free);
    return imported;
}

void wf_imported_free(WfImported *imported)
{
    if (!imported)
        return;
    g_ptr_array_unref(imported->folders);
    g_ptr_array_unref(imported->deleted);
    g_ptr_array_unref(imported->problems);
    g_free(imported);
}

static void free_folder(void *data)
{
    WfScanFolder *folder = data;
    g_clear_pointer(&folder->messages, g_array_unref);
    g_free(folder);
}

static WfFolderRole role_in_effect(const WfSettings *settings, WfFolderRole role, const char *name)
{
    if (role == WF_ROLE_ORDINARY)
        return wf_folder_is_excluded(settings, name) ? WF_ROLE_VIRTUAL : WF_ROLE_ORDINARY;
    /* The site has taken the name out of unlearned_folders. */
    if (role != WF_ROLE_INBOX && !wf_folder_is_unlearned(settings, name) &&
        role == wf_folder_role(name))
        return WF_ROLE_ORDINARY;
    return role == WF_ROLE_ALL ? WF_ROLE_ARCHIVE : role;
}

/* Gives the folder its clean name and its role, and says why it is not learned, if it is not. */
static char *check_folder(const WfSettings *settings, WfScanFolder *folder)
{
    const WfSourceFolder *found = folder->found;
    g_autoptr(GError) error = NULL;
    /* Every account's inbox is the inbox. */
    gboolean is_inbox = found->role == WF_ROLE_INBOX && !found->unread;
    char *name = wf_folder_name_clean(is_inbox ? WF_INBOX : found->name, &error);
    if (is_inbox && !g_str_equal(found->name, WF_INBOX))
        folder->report->found_as = g_strdup(found->name);
    folder->report->name = name ? name : g_strdup(found->name);
    folder->role = WF_ROLE_VIRTUAL;
    if (!name)
        return g_strdup(error->message);
    if (found->foreign)
        return g_strdup("it is not one of your own folders");
    if (found->unread)
        return g_strdup(found->unread);
    folder->role = role_in_effect(settings, found->role, name);
    if (folder->role == WF_ROLE_SENT)
        return g_strdup("only the addresses that you write to are read");
    if (folder->role != WF_ROLE_ORDINARY && folder->role != WF_ROLE_INBOX &&
        !wf_scan_is_plain_archive(folder))
        return g_strdup("such folders are never learned");
    folder->messages = wf_source_list(folder->source, folder->found, &error);
    folder->report->unreadable = !folder->messages;
    return folder->messages ? NULL : g_strdup(error->message);
}

static void add_copies(WfScan *scan, WfScanFolder *folder)
{
    folder->report->messages = folder->messages->len;
    for (guint i = 0; i < folder->messages->len; i++) {
        WfCopy copy = {.folder = folder,
                       .message = &g_array_index(folder->messages, WfSourceMessage, i)};
        if (copy.message->deleted)
            folder->report->outcomes[WF_OUTCOME_DELETED]++;
        else
            g_array_append_val(scan->copies, copy);
    }
}

static void add_source(WfScan *scan, const WfSettings *settings, const WfSource *source)
{
    guint64 source_id = wf_source_id(source);
    if (wf_scan_covers(scan, source_id))
        return;
    g_array_append_val(scan->source_ids, source_id);

    const GPtrArray *found = wf_source_folders(source);
    for (guint i = 0; i < found->len; i++) {
        WfScanFolder *folder = g_new(WfScanFolder, 1);
        *folder = (WfScanFolder){.source = source,
                                 .source_id = source_id,
                                 .found = g_ptr_array_index(found, i),
                                 .id = WF_NO_FOLDER,
                                 .report = g_new0(WfImportedFolder, 1)};
        g_ptr_array_add(scan->folders, folder);
        g_ptr_array_add(scan->report->folders, folder->report);
        folder->report->skipped = check_folder(settings, folder);
        folder->report->archive = folder->role == WF_ROLE_ARCHIVE && folder->messages;
        if (folder->messages)
            add_copies(scan, folder);
    }
}

WfScan *wf_scan_new(const WfSettings *settings, const GPtrArray *sources)
{
    WfScan *scan = g_new0(WfScan, 1);
    scan->source_ids = g_array_new(FALSE, FALSE, sizeof(guint64));
    scan->folders = g_ptr_array_new_with_free_func(free_folder);
    scan->copies = g_array_new(FALSE, FALSE, sizeof(WfCopy));
    scan->own_senders = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    scan->read_and_deleted = g_hash_table_new_full(wf_id_hash, wf_id_equal, g_free, NULL);
    scan->report = imported_new();
    for (guint i = 0; i < sources->len; i++)
        add_source(scan, settings, g_ptr_array_index(sources, i));
    wf_scan_bound_archives(scan, settings);
    return scan;
}

void wf_scan_free(WfScan *scan)
{
    if (!scan)
        return;
    wf_imported_free(scan->report);
    g_hash_table_unref(scan->read_and_deleted);
    g_hash_table_unref(scan->own_senders);
    g_array_unref(scan->copies);
    g_ptr_array_unref(scan->folders);
    g_array_unref(scan->source_ids);
    g_free(scan);
}

gboolean wf_scan_check(const WfScan *scan, GError **error)
{
    for (guint i = 0; i < scan->folders->len; i++)
        if (!wf_source_check(((WfScanFolder *)scan->folders->pdata[i])->source, error))
            return FALSE;
    return TRUE;
}

gboolean wf_scan_covers(const WfScan *scan, guint64 source_id)
{
    for (guint i = 0; i < scan->source_ids->len; i++)
        if (g_array_index(scan->source_ids, guint64, i) == source_id)
            return TRUE;
    return source_id == WF_SOURCE_UNSEEN;
}

GHashTable *wf_scan_by_message(const WfScan *scan)
{
    GHashTable *table =
        g_hash_table_new_full(wf_id_hash, wf_id_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < scan->copies->len; i++) {
        WfCopy *copy = &g_array_index(scan->copies, WfCopy, i);
        if (!copy->identified)
            continue;
        GPtrArray *copies = g_hash_table_lookup(table, &copy->id);
        if (!copies) {
            copies = g_ptr_array_sized_new(1);
            g_hash_table_insert(table, &copy->id, copies);
        }
        g_ptr_array_add(copies, copy);
    }
    return table;
}
