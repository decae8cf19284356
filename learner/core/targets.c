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
    [WF_HOLD_ARCHIVE] = {"archive", "it is your archive, to which only a rule sends mail"},
    [WF_HOLD_SENT] = {"sent", "its name suggests sent mail"},
    [WF_HOLD_IDLE] = {"idle", "it has had no mail for a year"},
    [WF_HOLD_OFF] = {"off", "you switched it off"},
    [WF_HOLD_DELETED] = {"deleted", "it no longer exists"},
    [WF_HOLD_SPECIAL] = {"special", "it is a trash, junk, sent or virtual folder"},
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
    /* An older store or dump may have learned such a folder, and mail comes before any import. */
    if (wf_folder_is_never_filed_into(folder->name))
        return WF_HOLD_SPECIAL;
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
    if (wf_folder_doubtful_level(name))
        return WF_HOLD_SENT;
    switch (wf_folder_kind(settings, name)) {
    case WF_FOLDER_DATED:
        return WF_HOLD_DATED;
    case WF_FOLDER_WORKFLOW:
        return WF_HOLD_WORKFLOW;
    case WF_FOLDER_UNLEARNED:
        return wf_folder_role(name) == WF_ROLE_ARCHIVE ? WF_HOLD_ARCHIVE : WF_HOLD_NONE;
    default:
        return WF_HOLD_NONE;
    }
}

/* The role that keeps the folder from being learned, or WF_ROLE_ORDINARY. */
static WfFolderRole special_role(const WfSnapshot *snapshot, const char *name)
{
    WfFolderRole role = wf_folder_role_get(snapshot->txn, name);
    /* An import has seen the other folders, and has found this one to be ordinary. */
    const WfFolder *known = wf_folders_find(snapshot->folders, name);
    if (role == WF_ROLE_ORDINARY && known && known->source && wf_folder_doubtful_level(name) &&
        !wf_folder_is_excluded(snapshot->settings, name))
        return WF_ROLE_ORDINARY;
    gboolean by_name = wf_folder_role(name) == role;
    if (!wf_folder_is_unlearned(snapshot->settings, name))
        return by_name ? WF_ROLE_ORDINARY : role;
    role = role == WF_ROLE_ORDINARY ? wf_folder_role(name) : role;
    return role == WF_ROLE_ORDINARY ? WF_ROLE_VIRTUAL : role;
}

gboolean wf_target_is_special(const WfSnapshot *snapshot, const char *name)
{
    return special_role(snapshot, name) != WF_ROLE_ORDINARY;
}

static WfFolder *refuse(const char *name, WfFolderRole role, GError **error)
{
    if (role == WF_ROLE_ARCHIVE)
        wf_fail(error, WF_ERROR_USAGE, "mail is never sorted into %s, unless a rule sends it there",
                name);
    else if (role == WF_ROLE_VIRTUAL && wf_folder_role(name) == WF_ROLE_ORDINARY)
        wf_fail(error, WF_ERROR_USAGE,
                "mail is never sorted into %s (the setting unlearned_folders lists such names)",
                name);
    else
        wf_fail(error, WF_ERROR_USAGE,
                "mail is never sorted into %s, which is a special folder (%s)", name,
                wf_folder_role_name(role));
    return NULL;
}

static WfFolder *ensure(WfSnapshot *snapshot, const char *typed, gboolean for_rule, GError **error)
{
    g_autofree char *name = wf_folder_name_clean(typed, error);
    if (!name)
        return NULL;
    WfFolderRole role = special_role(snapshot, name);
    if (role != WF_ROLE_ORDINARY && !(for_rule && role == WF_ROLE_ARCHIVE))
        return refuse(name, role, error);
    WfFolder *folder = wf_folders_ensure(snapshot->folders, name, error);
    if (folder && (folder->deleted || folder->source == 0)) {
        folder->deleted = FALSE;
        folder->source = 0;
        if (folder->hold == WF_HOLD_NONE)
            folder->hold = wf_hold_of_name(snapshot->settings, name);
    }
    if (folder && role == WF_ROLE_ARCHIVE)
        folder->hold = WF_HOLD_ARCHIVE;
    return folder;
}

WfFolder *wf_target_ensure(WfSnapshot *snapshot, const char *typed, GError **error)
{
    return ensure(snapshot, typed, FALSE, error);
}

WfFolder *wf_target_ensure_for_rule(WfSnapshot *snapshot, const char *typed, GError **error)
{
    return ensure(snapshot, typed, TRUE, error);
}

gboolean wf_target_is_new(const WfSnapshot *snapshot, const char *typed)
{
    g_autofree char *name = wf_folder_name_clean(typed, NULL);
    const WfFolder *folder = name ? wf_folders_find(snapshot->folders, name) : NULL;
    if (!folder && name)
        return wf_folder_role_get(snapshot->txn, name) == WF_ROLE_ORDINARY;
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
    if (!name || wf_folders_find(snapshot->folders, name) || !wf_target_is_new(snapshot, name))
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
