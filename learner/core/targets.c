#include "learner/core/targets.h"

#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/similar.h"

#define IDLE_SECONDS ((gint64)365 * 24 * 60 * 60)

static const struct {
    const char *name, *clause;
} holds[] = {
    [WF_HOLD_NONE] = {"none", ""},
    [WF_HOLD_DATED] = {"dated", "it is named for a year or month"},
    [WF_HOLD_WORKFLOW] = {"workflow", "its name marks a step of your work"},
    [WF_HOLD_SHARED] = {"shared", "others can read it"},
    [WF_HOLD_UNSUBSCRIBED] = {"unsubscribed", "you are not subscribed to it"},
    [WF_HOLD_IDLE] = {"idle", "it has had no mail for a year"},
    [WF_HOLD_OFF] = {"off", "you switched it off"},
    [WF_HOLD_DELETED] = {"deleted", "it no longer exists"},
};

const char *wf_hold_name(WfHold hold)
{
    return holds[hold].name;
}

const char *wf_hold_describe(WfHold hold)
{
    return holds[hold].clause;
}

WfHold wf_target_hold(const WfFolders *folders, const WfFolder *folder)
{
    if (folder->id == WF_INBOX_ID)
        return WF_HOLD_NONE;
    if (folder->deleted)
        return WF_HOLD_DELETED;
    if (folder->choice != WF_CHOICE_NONE)
        return folder->choice == WF_CHOICE_ON ? WF_HOLD_NONE : WF_HOLD_OFF;
    if (folder->hold != WF_HOLD_NONE)
        return folder->hold;
    gboolean idle =
        folder->newest > 0 && folder->newest < wf_folders_newest(folders) - IDLE_SECONDS;
    return idle ? WF_HOLD_IDLE : WF_HOLD_NONE;
}

WfHold wf_hold_of_name(const WfSettings *settings, const char *name)
{
    switch (wf_folder_kind(settings, name)) {
    case WF_FOLDER_DATED:
        return WF_HOLD_DATED;
    case WF_FOLDER_WORKFLOW:
        return WF_HOLD_WORKFLOW;
    default:
        return WF_HOLD_NONE;
    }
}

WfFolder *wf_target_ensure(WfSnapshot *snapshot, const char *typed, GError **error)
{
    g_autofree char *name = wf_folder_name_clean(typed, error);
    if (!name)
        return NULL;
    if (wf_folder_kind(snapshot->settings, name) == WF_FOLDER_UNLEARNED) {
        wf_fail(error, WF_ERROR_USAGE,
                "mail is never sorted into %s (the setting unlearned_folders lists such names)",
                name);
        return NULL;
    }
    WfFolder *folder = wf_folders_ensure(snapshot->folders, name, error);
    if (folder && (folder->deleted || folder->source == 0)) {
        folder->deleted = FALSE;
        folder->source = 0;
        if (folder->hold == WF_HOLD_NONE)
            folder->hold = wf_hold_of_name(snapshot->settings, name);
    }
    return folder;
}

gboolean wf_target_is_new(const WfSnapshot *snapshot, const char *typed)
{
    g_autofree char *name = wf_folder_name_clean(typed, NULL);
    const WfFolder *folder = name ? wf_folders_find(snapshot->folders, name) : NULL;
    return !folder || folder->deleted;
}

/* Some mail programs show every folder below the inbox. */
static const char *without_inbox(const char *name)
{
    gsize length = strlen(WF_INBOX);
    gboolean below = g_ascii_strncasecmp(name, WF_INBOX, length) == 0 &&
                     (name[length] == '.' || name[length] == '/');
    return below ? name + length + 1 : name;
}

/* People call Projects/Apollo just Apollo. `names` ends in NULL. */
static const char *near_last_level(const char *typed, const GPtrArray *names)
{
    g_autofree const char **levels = g_new0(const char *, names->len);
    for (guint i = 0; i + 1 < names->len; i++) {
        const char *slash = strrchr(names->pdata[i], '/');
        levels[i] = slash ? slash + 1 : names->pdata[i];
    }
    const char *meant = wf_similar_name(typed, levels);
    for (guint i = 0; levels[i]; i++)
        if (levels[i] == meant)
            return names->pdata[i];
    return NULL;
}

const char *wf_target_near(const WfSnapshot *snapshot, const char *typed)
{
    g_autofree char *name = wf_folder_name_clean(typed, NULL);
    if (!name || wf_folders_find(snapshot->folders, name))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint32 id = 0; id < wf_folders_limit(snapshot->folders); id++) {
        const WfFolder *folder = wf_folders_get(snapshot->folders, id);
        if (folder && !folder->deleted)
            g_ptr_array_add(names, folder->name);
    }
    g_ptr_array_add(names, NULL);
    const char *meant = wf_similar_name(name, (const char *const *)names->pdata);
    if (!meant)
        meant = wf_similar_name(without_inbox(name), (const char *const *)names->pdata);
    return meant ? meant : near_last_level(name, names);
}

WfFolder *wf_target_find(const WfSnapshot *snapshot, const char *typed, GError **error)
{
    g_autofree char *name = wf_folder_name_clean(typed, error);
    WfFolder *folder = name ? wf_folders_find(snapshot->folders, name) : NULL;
    if (folder || !name)
        return folder;
    const char *meant = wf_target_near(snapshot, name);
    if (meant)
        wf_fail(error, WF_ERROR_USAGE, "there is no folder %s; did you mean %s?", name, meant);
    else
        wf_fail_hint(error, WF_ERROR_USAGE, "\"whyfolder status\" lists them",
                     "there is no folder %s", name);
    return NULL;
}
