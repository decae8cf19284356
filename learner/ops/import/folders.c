/* Matching the folders that were found with those that are known. A mailbox does not say that a
 * folder was renamed: its mail just turns up under a new name. */
#include "learner/ops/import/scan.h"

#include "learner/core/targets.h"
#include "learner/core/user-rules.h"

/* Where the mail of one known folder has gone. */
typedef struct {
    gboolean listed;    /* a folder of its name is still there */
    guint had;          /* messages that lay in it */
    gboolean seen;      /* with mail in it, by an import; otherwise only moves have told of it */
    GHashTable *found;  /* WfScanFolder -> how many of them lie there now */
    WfScanFolder *heir; /* the folder that it was renamed to, or NULL */
} Outcome;

static gboolean is_learned(const WfScanFolder *folder)
{
    return folder->role != WF_ROLE_ARCHIVE && (folder->messages || folder->report->unreadable);
}

static void follow(Outcome *outcome, const WfPlace *place, const GPtrArray *copies)
{
    outcome->had++;
    outcome->seen |= place->source != WF_SOURCE_UNSEEN;
    for (guint i = 0; copies && i < copies->len; i++) {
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

static Outcome *outcome_at(const GArray *outcomes, guint32 id)
{
    return &g_array_index(outcomes, Outcome, id);
}

static GArray *find_outcomes(const WfScan *scan, const WfFolders *known, const GPtrArray *examples,
                             GHashTable *copies)
{
    GArray *outcomes = g_array_new(FALSE, TRUE, sizeof(Outcome));
    g_array_set_clear_func(outcomes, clear_outcome);
    g_array_set_size(outcomes, wf_folders_limit(known));
    outcome_at(outcomes, WF_INBOX_ID)->listed = TRUE;
    for (guint i = 0; i < scan->folders->len; i++) {
        const WfScanFolder *found = g_ptr_array_index(scan->folders, i);
        const WfFolder *folder = wf_folders_find(known, found->report->name);
        /* An archive is a known folder only if a rule names it. */
        if (folder && (is_learned(found) || found->role == WF_ROLE_ARCHIVE))
            outcome_at(outcomes, folder->id)->listed = TRUE;
    }
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        for (guint k = 0; k < example->places->len; k++) {
            const WfPlace *place = &g_array_index(example->places, WfPlace, k);
            if (place->folder < outcomes->len && wf_scan_covers(scan, place->source))
                follow(outcome_at(outcomes, place->folder), place,
                       g_hash_table_lookup(copies, &example->id));
        }
    }
    return outcomes;
}

static gboolean is_unused(const WfFolder *folder, const GArray *outcomes)
{
    return !folder || (folder->id != WF_INBOX_ID && (folder->deleted || folder->source == 0) &&
                       !outcome_at(outcomes, folder->id)->seen);
}

/* The folder of another name that now holds most of the mail, unless the folder itself does. Where
 * copies make for several, a name that was not in use comes first. */
static WfScanFolder *find_heir(const WfFolders *known, const GArray *outcomes,
                               const WfFolder *folder)
{
    const Outcome *outcome = outcome_at(outcomes, folder->id);
    if (!outcome->found || folder->deleted || folder->id == WF_INBOX_ID)
        return NULL;
    WfScanFolder *heir = NULL;
    gboolean heir_is_new = FALSE;
    GHashTableIter iter;
    void *key;
    void *count;
    g_hash_table_iter_init(&iter, outcome->found);
    while (g_hash_table_iter_next(&iter, &key, &count)) {
        WfScanFolder *found = key;
        const char *name = found->report->name;
        if (!is_learned(found) || 2 * GPOINTER_TO_UINT(count) <= outcome->had)
            continue;
        if (g_str_equal(name, folder->name))
            return NULL;
        gboolean is_new = is_unused(wf_folders_find(known, name), outcomes);
        if (!heir || is_new > heir_is_new ||
            (is_new == heir_is_new && strcmp(name, heir->report->name) < 0)) {
            heir = found;
            heir_is_new = is_new;
        }
    }
    return heir;
}

/* Mail also changes folders by being moved. It was a rename only if the new name was free or has
 * been vacated by another rename, and the old name is gone or has been taken by one. `claims` is
 * the set of the new names. */
static gboolean is_rename(const WfFolders *known, const GArray *outcomes, GHashTable *claims,
                          const WfFolder *folder)
{
    const Outcome *outcome = outcome_at(outcomes, folder->id);
    const WfFolder *in_the_way = wf_folders_find(known, outcome->heir->report->name);
    return (is_unused(in_the_way, outcomes) || outcome_at(outcomes, in_the_way->id)->heir) &&
           (!outcome->listed || g_hash_table_contains(claims, folder->name));
}

static void find_renames(const WfFolders *known, const GArray *outcomes)
{
    g_autoptr(GHashTable) claims = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint32 id = 0; id < outcomes->len; id++) {
        const WfFolder *folder = wf_folders_get(known, id);
        WfScanFolder *heir = folder ? find_heir(known, outcomes, folder) : NULL;
        if (heir && g_hash_table_add(claims, heir->report->name))
            outcome_at(outcomes, id)->heir = heir;
    }
    /* Renames depend on each other, so striking one out may strike out more. */
    for (gboolean struck = TRUE; struck;) {
        struck = FALSE;
        for (guint32 id = 0; id < outcomes->len; id++) {
            Outcome *outcome = outcome_at(outcomes, id);
            if (!outcome->heir || is_rename(known, outcomes, claims, wf_folders_get(known, id)))
                continue;
            g_hash_table_remove(claims, outcome->heir->report->name);
            outcome->heir = NULL;
            struck = TRUE;
        }
    }
}

/* Merges `early` into a renamed folder. The user may have taught the new name before an import
 * showed it to be a rename. */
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

/* A folder that has the new name gets the old one in exchange, until its own rename comes. */
static void rename_folder(WfSnapshot *snapshot, WfFolder *folder, const char *name)
{
    WfFolder *in_the_way = wf_folders_find(snapshot->folders, name);
    if (in_the_way == folder)
        return;
    g_autofree char *old_name = g_strdup(folder->name);
    if (in_the_way)
        wf_folders_rename(snapshot->folders, in_the_way, "");
    wf_folders_rename(snapshot->folders, folder, name);
    if (in_the_way)
        wf_folders_rename(snapshot->folders, in_the_way, old_name);
}

static void follow_renames(WfSnapshot *snapshot, const GPtrArray *examples, const GArray *outcomes)
{
    for (guint32 id = 0; id < outcomes->len; id++) {
        const WfScanFolder *heir = outcome_at(outcomes, id)->heir;
        if (!heir)
            continue;
        heir->report->was = g_strdup(wf_folders_name(snapshot->folders, id));
        WfFolder *in_the_way = wf_folders_find(snapshot->folders, heir->report->name);
        if (in_the_way && !outcome_at(outcomes, in_the_way->id)->heir)
            absorb(snapshot, examples, in_the_way, id);
    }
    for (guint32 id = 0; id < outcomes->len; id++)
        if (outcome_at(outcomes, id)->heir)
            rename_folder(snapshot, wf_folders_get(snapshot->folders, id),
                          outcome_at(outcomes, id)->heir->report->name);
}

/* A mailbox that had much mail and now has none is more likely not mounted than emptied. */
static gboolean seems_absent(const WfScan *scan, const GArray *outcomes)
{
    guint had = 0;
    for (guint32 id = 0; id < outcomes->len; id++)
        had += outcome_at(outcomes, id)->had;
    return scan->copies->len == 0 && had >= WF_SCAN_SUSPECT_LOSS;
}

static void settle_missing(WfScan *scan, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies)
{
    g_autoptr(GArray) outcomes = find_outcomes(scan, snapshot->folders, examples, copies);
    if (seems_absent(scan, outcomes)) {
        g_ptr_array_add(scan->report->problems,
                        g_strdup("the mailbox has no mail at all now; is its disk mounted?"));
        return;
    }
    find_renames(snapshot->folders, outcomes);
    follow_renames(snapshot, examples, outcomes);
    for (guint32 id = 0; id < outcomes->len; id++) {
        const Outcome *outcome = outcome_at(outcomes, id);
        WfFolder *folder = wf_folders_get(snapshot->folders, id);
        if (!folder || folder->deleted || outcome->listed || outcome->heir)
            continue;
        if (folder->source ? wf_scan_covers(scan, folder->source) : outcome->had > 0) {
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
