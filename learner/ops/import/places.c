/* Bringing each example's places, and so its label, up to date. */
#include "learner/ops/import/scan.h"

#include "learner/ops/import/labels.h"

/* So long after a message has left the mailbox, its words leave the store. */
#define KEPT_SECONDS ((gint64)30 * 24 * 60 * 60)

typedef struct {
    WfScan *scan;
    WfSnapshot *snapshot;
    GHashTable *unlisted; /* ids of folders that could not be looked into */
    gboolean filing_works;
    gint64 now;
} Update;

static guint find_place(const GArray *places, WfPlace place)
{
    guint i = 0;
    while (i < places->len && (g_array_index(places, WfPlace, i).source != place.source ||
                               g_array_index(places, WfPlace, i).folder != place.folder))
        i++;
    return i;
}

static gboolean same_places(const GArray *a, const GArray *b)
{
    for (guint i = 0; i < a->len; i++)
        if (find_place(b, g_array_index(a, WfPlace, i)) == b->len)
            return FALSE;
    return a->len == b->len;
}

static GArray *present_places(const Update *update, const GArray *before, const GPtrArray *copies)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(WfPlace));
    for (guint i = 0; i < before->len; i++) {
        WfPlace place = g_array_index(before, WfPlace, i);
        if (!wf_scan_covers(update->scan, place.source) ||
            g_hash_table_contains(update->unlisted, GUINT_TO_POINTER(place.folder)))
            g_array_append_val(places, place);
    }
    for (guint i = 0; copies && i < copies->len; i++) {
        const WfScanFolder *folder = ((WfCopy *)g_ptr_array_index(copies, i))->folder;
        WfPlace place = {folder->source_id, folder->id};
        if (find_place(places, place) == places->len)
            g_array_append_val(places, place);
    }
    return places;
}

static gboolean any_seen(const GPtrArray *copies)
{
    for (guint i = 0; copies && i < copies->len; i++)
        if (((WfCopy *)g_ptr_array_index(copies, i))->message->seen)
            return TRUE;
    return FALSE;
}

static void note_activity(WfFolders *folders, const WfExample *example, gboolean just_moved)
{
    for (guint i = 0; i < example->places->len; i++) {
        WfFolder *folder =
            wf_folders_get(folders, g_array_index(example->places, WfPlace, i).folder);
        if (folder)
            folder->newest = MAX(folder->newest, example->arrived);
    }
    if (just_moved)
        wf_folders_get(folders, example->label.folder)->newest = wf_folders_newest(folders);
}

static void update_example(const Update *update, WfExample *example, const GPtrArray *copies)
{
    WfSnapshot *snapshot = update->snapshot;
    gint64 seconds = update->now / G_USEC_PER_SEC;
    g_autoptr(GArray) before = example->places;
    example->places = present_places(update, before, copies);
    if (example->places->len > 0)
        example->left = 0;
    else if (before->len > 0)
        example->left = seconds;

    WfWhereabouts whereabouts = {before, any_seen(copies), update->filing_works, update->now};
    WfLabel label = wf_label_resolve(example, &whereabouts, snapshot->folders);
    gboolean relabelled =
        label.folder != example->label.folder || label.basis != example->label.basis;
    gboolean just_moved = relabelled && label.basis == WF_BASIS_MOVED;
    if (relabelled || !same_places(before, example->places))
        wf_snapshot_relabel(snapshot, example, label);
    update->scan->report->moved += just_moved;
    note_activity(snapshot->folders, example, just_moved);

    if (example->left && !example->expired && example->left < seconds - KEPT_SECONDS)
        wf_example_expire(snapshot->txn, example);
}

/* Without a filing script all mail stays in the inbox, and none of it was moved back there. */
static gboolean any_filed(const GPtrArray *examples, GHashTable *by_message)
{
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        const GPtrArray *copies = g_hash_table_lookup(by_message, &example->id);
        if (example->delivered_status == WF_STATUS_FILE && example->label.basis <= WF_BASIS_FILED &&
            copies &&
            ((WfCopy *)g_ptr_array_index(copies, 0))->folder->id == example->delivered_folder)
            return TRUE;
    }
    return FALSE;
}

void wf_scan_update_places(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies)
{
    g_autoptr(GHashTable) unlisted = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *folder = g_ptr_array_index(scan->folders, i);
        if (folder->report->unreadable)
            g_hash_table_add(unlisted, GUINT_TO_POINTER(folder->id));
    }
    Update update = {scan, snapshot, unlisted, any_filed(examples, copies), g_get_real_time()};
    for (guint i = 0; i < examples->len; i++) {
        WfExample *example = g_ptr_array_index(examples, i);
        update_example(&update, example, g_hash_table_lookup(copies, &example->id));
    }
}
