/* Reading the folder that a form names. */
#include "learner/folder-name.h"
#include "learner/similar.h"
#include "learner/status.h"
#include "tools/web/change.h"

/* A new copy of a name, without the differences of case and spacing that a reader overlooks. */
static char *fold(const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", folded, 0, 0);
    return g_strjoinv(" ", words);
}

/* `folder` comes from wf_folder_name_clean(). If it differs from the name of an existing folder
 * only in case or spacing, it is replaced by that name. */
static gboolean find_folder(WfMailbox *mailbox, char **folder, gboolean *is_new, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(mailbox, error);
    if (!status)
        return FALSE;
    g_autofree const char **names = g_new0(const char *, status->folders->len + 1);
    for (guint i = 0; i < status->folders->len; i++)
        names[i] = g_array_index(status->folders, WfFolderStatus, i).name;
    if (g_strv_contains(names, *folder) || g_str_equal(*folder, WF_INBOX))
        return TRUE;
    g_autofree char *folded = fold(*folder);
    for (const char **name = names; *name; name++) {
        /* The page calls INBOX "the inbox", so users may type that too. */
        g_autofree char *spelling = fold(wf_place(*name));
        if (g_str_equal(folded, spelling)) {
            g_free(*folder);
            *folder = g_strdup(*name);
            return TRUE;
        }
    }
    if (is_new)
        return *is_new = TRUE;
    const char *meant = wf_similar_name(*folder, names);
    return meant ? wf_fail(error, WF_ERROR_USAGE, "there is no folder %s; did you mean %s?",
                           *folder, wf_place(meant))
                 : wf_fail(error, WF_ERROR_USAGE, "there is no folder %s", *folder);
}

char *wf_change_folder(WfChange *change, gboolean *is_new, GError **error)
{
    const char *typed = wf_form_find(change->form, "folder");
    g_autofree char *folder = typed ? wf_folder_name_clean(typed, error) : NULL;
    if (!typed)
        wf_fail(error, WF_ERROR_USAGE, "choose a folder");
    /* The library refuses Trash and its like, and says why. */
    gboolean special =
        folder && wf_folder_kind(change->request->site->settings, folder) == WF_FOLDER_UNLEARNED;
    gboolean found = special || (folder && find_folder(change->mailbox, &folder, is_new, error));
    if (special || !found)
        change->field = "folder";
    return found ? g_steal_pointer(&folder) : NULL;
}
