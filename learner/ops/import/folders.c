/* Matching the folders that were found with those that are known. A mailbox does not say that a
 * folder was renamed: its mail just turns up under a new name. */
#include "learner/ops/import/scan.h"

#include "learner/core/targets.h"
#include "learner/core/user-rules.h"

/* Where the mail of one known folder has gone. */
typedef struct {
    gboolean listed;   /* a folder of its name is still there */
    guint had;         /* messages that lay in it */
    gboolean seen;     /* with mail in it, by an import; otherwise only moves have told of it */
    GHashTable *found; /* WfScanFolder -> how many of them lie there now */
} Outcome;

static gboolean is_learned(const WfScanFolder *folder)
{
    return folder->messages || folder->report->unreadable;
}

static void follow(Outcome *outcome, const WfPlace *place, const GPtrArray *copies)
{
    outcome->had++;
    outcome->seen |= place->source != WF_SOURCE_UNSEEN;
    for (guint i = 0; !outcome->listed && copies && i < copies->len; i++) {
        WfScanFolder *folder = ((WfCopy *)g_ptr_array_index(copies, i))->folder;
        if (!outcome->found)
            outcome->found = g_hash_table_new(NULL, NULL);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(outcome->found, folder));
        g_hash_table_insert(outcome->found, folder, GUINT_TO_POINTER(count + 1));
    }
}

static void clear_outcome(void *outcome)
{
    g_clear_pointer(&((Outcome *)outcome)->found, g_hash_table_unref);
}

static GArray *find_outcomes(const WfScan *scan, const WfFolders *known, const GPtrArray *examples,
                             GHashTable *copies)
{
    GArray *outcomes = g_array_new(FALSE, TRUE, sizeof(Outcome));
    g_array_set_clear_func(outcomes, clear_outcome);
    g_array_set_size(outcomes, wf_folders_limit(known));
    g_array_index(outcomes, Outcome, WF_INBOX_ID).listed = TRUE;
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *found = g_ptr_array_index(scan->folders, i);
        const WfFolder *folder = wf_folders_find(known, found->report->name);
        if (folder && is_learned(found))
            g_array_index(outcomes, Outcome, folder->id).listed = TRUE;
    }
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        for (guint k = 0; k < example->places->len; k++) {
            const WfPlace *place = &g_array_index(example->places, WfPlace, k);
            if (place->folder < outcomes->len && wf_scan_covers(scan, place->source))
                follow(&g_array_index(outcomes, Outcome, place->folder), place,
                       g_hash_table_lookup(copies, &example->id));
        }
    }
    return outcomes;
}

/* The folder that now holds most of the mail, if it held none before. */
static WfScanFolder *find_heir(const WfScan *scan, const WfFolders *known, const GArray *outcomes,
                               const Outcome *outcome)
{
    for (guint i = 0; outcome->found && i < scan->folders->len; i++) {
        WfScanFolder *found = g_ptr_array_index(scan->folders, i);
        const WfFolder *same_name = wf_folders_find(known, found->report->name);
        gboolean is_new = !same_name || (same_name->id != WF_INBOX_ID &&
                                         (same_name->deleted || same_name->source == 0) &&
                                         !g_array_index(outcomes, Outcome, same_name->id).seen);
        if (is_new &&
            2 * GPOINTER_TO_UINT(g_hash_table_lookup(outcome->found, found)) > outcome->had)
            return found;
    }
    return NULL;
}

/* The user may have taught the new name before we knew it for a rename. */
static void absorb(WfSnapshot *snapshot, const GPtrArray *examples, WfFolder *early, guint32 into)
{
    for (guint i = 0; !early->deleted && i < examples->len; i++) {
        WfExample *example = g_ptr_array_index(examples, i);
        WfLabel label = example->label;
        label.folder = into;
        if (example->label.folder == early->id)
            wf_snapshot_relabel(snapshot, example, label);
    }
    if (!early->deleted)
        wf_user_rules_redirect(snapshot, early->id, into);
    early->deleted = TRUE;
}

static void rename_folder(WfSnapshot *snapshot, const GPtrArray *examples, WfFolder *folder,
                          WfImportedFolder *report)
{
    WfFolder *in_the_way = wf_folders_find(snapshot->folders, report->name);
    report->was = g_strdup(folder->name);
    if (in_the_way) {
        absorb(snapshot, examples, in_the_way, folder->id);
        wf_folders_rename(snapshot->folders, in_the_way, "");
    }
    wf_folders_rename(snapshot->folders, folder, report->name);
    if (in_the_way)
        wf_folders_rename(snapshot->folders, in_the_way, report->was);
}

static void settle_missing(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies)
{
    g_autoptr(GArray) outcomes = find_outcomes(scan, snapshot->folders, examples, copies);
    for (guint32 id = 0; id < outcomes->len; id++) {
        const Outcome *outcome = &g_array_index(outcomes, Outcome, id);
        WfFolder *folder = wf_folders_get(snapshot->folders, id);
        if (!folder || folder->deleted || outcome->listed)
            continue;
        WfScanFolder *heir = find_heir(scan, snapshot->folders, outcomes, outcome);
        if (heir) {
            rename_folder(snapshot, examples, folder, heir->report);
        } else if (folder->source ? wf_scan_covers(scan, folder->source) : outcome->had > 0) {
            folder->deleted = TRUE;
            g_ptr_array_add(scan->report->deleted, g_strdup(folder->name));
        }
    }
}

static WfHold hold_of(const WfSettings *settings, const WfScanFolder *found)
{
    if (found->found->shared)
        return WF_HOLD_SHARED;
    if (found->found->unsubscribed)
        return WF_HOLD_UNSUBSCRIBED;
    return wf_hold_of_name(settings, found->report->name);
}

gboolean wf_scan_match_folders(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                               GHashTable *copies, GError **error)
{
    settle_missing(scan, snapshot, examples, copies);
    for (guint i = 0; i < scan->folders->len; i++) {
        WfScanFolder *found = g_ptr_array_index(scan->folders, i);
        if (!is_learned(found))
            continue;
        WfFolder *folder = wf_folders_ensure(snapshot->folders, found->report->name, error);
        if (!folder)
            return FALSE;
        found->id = folder->id;
        folder->source = found->source_id;
        folder->deleted = FALSE;
        folder->hold = hold_of(snapshot->settings, found);
    }
    return TRUE;
}
