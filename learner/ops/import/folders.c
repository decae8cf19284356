/* Matching the folders that were found with those that are known. A mailbox does not say that a
 * folder was renamed: its mail just turns up under a new name. */
#include "learner/ops/import/scan.h"

#include "learner/core/user-rules.h"
#include "learner/core/targets.h"

/* Where the mail of one known folder has gone. */
typedef struct {
    gboolean listed;   /* a folder of its name is still there */
    guint had;         /* messages that lay in it */
    gboolean seen;     /* with mail in it, by an import; otherwise only moves have told of it */
    GHashTable *found; /* WfSurveyFolder -> how many of them lie there now */
} Fate;

static gboolean is_learned(const WfSurveyFolder *folder)
{
    return folder->messages || folder->report->unreadable;
}

static void follow(Fate *fate, const WfPlace *place, const GPtrArray *copies)
{
    fate->had++;
    fate->seen |= place->source != WF_SOURCE_UNSEEN;
    for (guint i = 0; !fate->listed && copies && i < copies->len; i++) {
        WfSurveyFolder *folder = ((WfCopy *)g_ptr_array_index(copies, i))->folder;
        if (!fate->found)
            fate->found = g_hash_table_new(NULL, NULL);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(fate->found, folder));
        g_hash_table_insert(fate->found, folder, GUINT_TO_POINTER(count + 1));
    }
}

static void clear_fate(void *fate)
{
    g_clear_pointer(&((Fate *)fate)->found, g_hash_table_unref);
}

static GArray *find_fates(const WfSurvey *survey, const WfFolders *known, const GPtrArray *examples,
                          GHashTable *copies)
{
    GArray *fates = g_array_new(FALSE, TRUE, sizeof(Fate));
    g_array_set_clear_func(fates, clear_fate);
    g_array_set_size(fates, wf_folders_limit(known));
    g_array_index(fates, Fate, WF_INBOX_ID).listed = TRUE;
    for (guint i = 0; i < survey->folders->len; i++) {
        const WfSurveyFolder *found = g_ptr_array_index(survey->folders, i);
        const WfFolder *folder = wf_folders_find(known, found->report->name);
        if (folder && is_learned(found))
            g_array_index(fates, Fate, folder->id).listed = TRUE;
    }
    for (guint i = 0; i < examples->len; i++) {
        const WfExample *example = g_ptr_array_index(examples, i);
        for (guint k = 0; k < example->places->len; k++) {
            const WfPlace *place = &g_array_index(example->places, WfPlace, k);
            if (place->folder < fates->len && wf_survey_covers(survey, place->source))
                follow(&g_array_index(fates, Fate, place->folder), place,
                       g_hash_table_lookup(copies, &example->id));
        }
    }
    return fates;
}

/* The folder that now holds most of the mail, if it held none before. */
static WfSurveyFolder *find_heir(const WfSurvey *survey, const WfFolders *known,
                                 const GArray *fates, const Fate *fate)
{
    for (guint i = 0; fate->found && i < survey->folders->len; i++) {
        WfSurveyFolder *found = g_ptr_array_index(survey->folders, i);
        const WfFolder *same_name = wf_folders_find(known, found->report->name);
        gboolean is_new = !same_name || (same_name->id != WF_INBOX_ID &&
                                         (same_name->deleted || same_name->source == 0) &&
                                         !g_array_index(fates, Fate, same_name->id).seen);
        if (is_new && 2 * GPOINTER_TO_UINT(g_hash_table_lookup(fate->found, found)) > fate->had)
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
        wf_advice_redirect(snapshot, early->id, into);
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

static void settle_missing(WfSurvey *survey, WfSnapshot *snapshot, const GPtrArray *examples,
                           GHashTable *copies)
{
    g_autoptr(GArray) fates = find_fates(survey, snapshot->folders, examples, copies);
    for (guint32 id = 0; id < fates->len; id++) {
        const Fate *fate = &g_array_index(fates, Fate, id);
        WfFolder *folder = wf_folders_get(snapshot->folders, id);
        if (!folder || folder->deleted || fate->listed)
            continue;
        WfSurveyFolder *heir = find_heir(survey, snapshot->folders, fates, fate);
        if (heir) {
            rename_folder(snapshot, examples, folder, heir->report);
        } else if (folder->source ? wf_survey_covers(survey, folder->source) : fate->had > 0) {
            folder->deleted = TRUE;
            g_ptr_array_add(survey->report->deleted, g_strdup(folder->name));
        }
    }
}

static WfHold hold_of(const WfSettings *settings, const WfSurveyFolder *found)
{
    if (found->found->shared)
        return WF_HOLD_SHARED;
    if (found->found->unsubscribed)
        return WF_HOLD_UNSUBSCRIBED;
    return wf_hold_of_name(settings, found->report->name);
}

gboolean wf_survey_match_folders(WfSurvey *survey, WfSnapshot *snapshot, const GPtrArray *examples,
                                 GHashTable *copies, GError **error)
{
    settle_missing(survey, snapshot, examples, copies);
    for (guint i = 0; i < survey->folders->len; i++) {
        WfSurveyFolder *found = g_ptr_array_index(survey->folders, i);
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
