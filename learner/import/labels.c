#include "learner/import/labels.h"

/* Read mail that is still in the inbox after this long belongs there. */
#define SETTLED_SECONDS ((gint64)7 * 24 * 60 * 60)

gboolean wf_places_hold(const GArray *places, guint32 folder)
{
    for (guint i = 0; i < places->len; i++)
        if (g_array_index(places, WfPlace, i).folder == folder)
            return TRUE;
    return FALSE;
}

/* Of the folders among `places` but not among `except`: `favourite`, else the first by name, and
 * the inbox only if there is no other. */
static guint32 pick(const GArray *places, const GArray *except, guint32 favourite,
                    const WfFolders *folders)
{
    guint32 best = WF_NO_FOLDER;
    for (guint i = 0; i < places->len; i++) {
        guint32 folder = g_array_index(places, WfPlace, i).folder;
        if (!wf_folders_get(folders, folder) || (except && wf_places_hold(except, folder)))
            continue;
        if (folder == favourite && folder != WF_INBOX_ID)
            return folder;
        if (best == WF_NO_FOLDER || best == WF_INBOX_ID ||
            (folder != WF_INBOX_ID &&
             strcmp(wf_folders_name(folders, folder), wf_folders_name(folders, best)) < 0))
            best = folder;
    }
    return best;
}

static WfLabel found_in(guint32 folder, WfBasis basis)
{
    return (WfLabel){folder, basis, 0, WF_NO_FOLDER};
}

static WfLabel moved_to(guint32 folder, guint32 from, gint64 when)
{
    return (WfLabel){folder, WF_BASIS_MOVED, when, folder == WF_INBOX_ID ? from : WF_NO_FOLDER};
}

/* Our own headers tell where a message started out, even if no import saw it there. */
static WfLabel label_in_folder(const WfExample *example, guint32 folder)
{
    if (example->delivered_status == WF_STATUS_NONE)
        return found_in(folder, WF_BASIS_LYING);
    if (example->delivered_status == WF_STATUS_FILE && example->delivered_folder == folder)
        return found_in(folder, WF_BASIS_FILED);
    return moved_to(folder, WF_NO_FOLDER, example->arrived * G_USEC_PER_SEC);
}

static WfLabel label_in_inbox(const WfExample *example, const WfWhereabouts *whereabouts)
{
    if (!whereabouts->seen || example->label.basis >= WF_BASIS_FILED)
        return example->label;
    if (example->delivered_status == WF_STATUS_FILE && example->delivered_folder != WF_NO_FOLDER &&
        whereabouts->filing_works)
        return moved_to(WF_INBOX_ID, example->delivered_folder, whereabouts->now);
    if (example->arrived < whereabouts->now / G_USEC_PER_SEC - SETTLED_SECONDS)
        return found_in(WF_INBOX_ID, WF_BASIS_LYING);
    return example->label;
}

WfLabel wf_label_resolve(const WfExample *example, const WfWhereabouts *whereabouts,
                         const WfFolders *folders)
{
    const WfLabel *label = &example->label;
    const GArray *before = whereabouts->before;
    if (label->basis >= WF_BASIS_TAUGHT)
        return *label;

    guint32 lies_in = pick(example->places, NULL, label->folder, folders);
    guint32 came_to = pick(example->places, before, label->folder, folders);
    guint32 went_from = pick(before, example->places, label->folder, folders);
    gboolean moved = came_to != WF_NO_FOLDER && went_from != WF_NO_FOLDER &&
                     (came_to != WF_INBOX_ID || lies_in == WF_INBOX_ID);
    if (label->basis == WF_BASIS_MOVED && (!moved || came_to == label->folder))
        return *label;
    if (moved)
        return moved_to(came_to, went_from, whereabouts->now);

    if (lies_in == WF_INBOX_ID)
        return label_in_inbox(example, whereabouts);
    if (lies_in != WF_NO_FOLDER) {
        gboolean as_filed = example->delivered_status == WF_STATUS_FILE &&
                            label->basis < WF_BASIS_FILED &&
                            wf_places_hold(example->places, example->delivered_folder);
        return label_in_folder(example, as_filed ? example->delivered_folder : lies_in);
    }
    /* Archived or deleted from the inbox, so it needed no folder. From a folder, it keeps that. */
    if (went_from == WF_INBOX_ID && label->basis < WF_BASIS_FILED)
        return found_in(WF_INBOX_ID, WF_BASIS_LYING);
    return *label;
}
