#include "learner/ops/import/labels.h"

/* Picks one of the folders that are in `places` but not in `except`. That is `favourite` if it is
 * among them, or else the first by name. The inbox is picked only if there is no other. */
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

static GArray *places_in(const GArray *places, guint64 source)
{
    GArray *some = g_array_new(FALSE, FALSE, sizeof(WfPlace));
    for (guint i = 0; i < places->len; i++)
        if (g_array_index(places, WfPlace, i).source == source)
            g_array_append_val(some, g_array_index(places, WfPlace, i));
    return some;
}

typedef struct {
    guint32 from, to;
} Move;

static gboolean is_move(const GArray *before, const GArray *now, guint32 favourite,
                        const WfFolders *folders, Move *move)
{
    *move = (Move){pick(before, now, favourite, folders), pick(now, before, favourite, folders)};
    return move->from != WF_NO_FOLDER && move->to != WF_NO_FOLDER &&
           (move->to != WF_INBOX_ID || pick(now, NULL, favourite, folders) == WF_INBOX_ID);
}

/* Each source is also compared by itself. Otherwise a backup that was once imported would hide
 * every move, since the message still lies in its old folder there. */
static gboolean find_move(const WfExample *example, const GArray *before, const WfFolders *folders,
                          Move *move)
{
    gboolean found = is_move(before, example->places, example->label.folder, folders, move);
    for (guint i = 0; !found && before->len > 1 && i < before->len; i++) {
        guint64 source = g_array_index(before, WfPlace, i).source;
        g_autoptr(GArray) was = places_in(before, source);
        g_autoptr(GArray) now = places_in(example->places, source);
        found = is_move(was, now, example->label.folder, folders, move);
    }
    return found;
}

static WfLabel found_in(guint32 folder, WfBasis basis)
{
    return (WfLabel){folder, basis, 0, WF_NO_FOLDER};
}

static WfLabel moved_to(guint32 folder, guint32 from, gint64 when)
{
    return (WfLabel){folder, WF_BASIS_MOVED, when, folder == WF_INBOX_ID ? from : WF_NO_FOLDER};
}

/* Our own headers tell where a message started out, even if no import saw it there. Such a move was
 * made after the message arrived, and also after any rescue that an earlier import found. */
static WfLabel label_in_folder(const WfExample *example, guint32 folder, gint64 last_rescue)
{
    if (example->delivered_status == WF_STATUS_NONE)
        return found_in(folder, WF_BASIS_LYING);
    if (example->delivered_status == WF_STATUS_FILE && example->delivered_folder == folder)
        return found_in(folder, WF_BASIS_FILED);
    /* Mail that is still unread when first found in a folder was put there by the user's filter. */
    if (example->reading == WF_READING_UNREAD ||
        (example->label.basis == WF_BASIS_LYING && example->label.folder == folder))
        return found_in(folder, WF_BASIS_LYING);
    gint64 arrived = example->arrived * G_USEC_PER_SEC;
    return last_rescue < arrived ? moved_to(folder, WF_NO_FOLDER, arrived)
                                 : (WfLabel){folder, WF_BASIS_MOVED, last_rescue + 1, WF_INBOX_ID};
}

/* Mail for a folder that the mailbox does not have is delivered to the inbox. */
static gboolean was_filed(const WfExample *example, const WfWhereabouts *whereabouts,
                          const WfFolders *folders)
{
    const WfFolder *folder = wf_folders_get(folders, example->delivered_folder);
    return example->delivered_status == WF_STATUS_FILE && whereabouts->filing_works && folder &&
           folder->source != 0 && !folder->deleted;
}

/* The label of a message that lies only in the archive. Such mail needed no folder, so it counts
 * for the inbox. If we had filed it, archiving it is taken as a correction, unless the user
 * archives much of that folder's mail and so has merely finished with it. That correction gets no
 * time, like one made in bulk, since it is too uncertain to block other mail. */
static WfLabel label_in_archive(const WfExample *example, const WfWhereabouts *whereabouts,
                                const WfFolders *folders)
{
    const WfLabel *label = &example->label;
    if (label->basis > WF_BASIS_FILED || (label->basis == WF_BASIS_FILED && example->accepted))
        return *label;
    const WfFolder *meant = wf_folders_get(folders, example->delivered_folder);
    if (example->delivered_status == WF_STATUS_FILE && meant && meant->hold == WF_HOLD_ARCHIVE)
        return found_in(meant->id, WF_BASIS_FILED);
    if (label->basis < WF_BASIS_FILED && (!was_filed(example, whereabouts, folders) ||
                                          wf_places_hold(whereabouts->before, WF_INBOX_ID)))
        return found_in(WF_INBOX_ID, WF_BASIS_LYING);
    return whereabouts->clears_folder ? found_in(example->delivered_folder, WF_BASIS_FILED)
                                      : moved_to(WF_INBOX_ID, example->delivered_folder, 0);
}

/* Mail that is deleted from the inbox after it was read needed no folder. Unread, it shows nothing.
 * Mail that is deleted from a folder keeps its label. */
static WfLabel label_when_gone(const WfExample *example, const WfWhereabouts *whereabouts,
                               const WfFolders *folders)
{
    const WfLabel *label = &example->label;
    gboolean from_inbox = pick(whereabouts->before, NULL, label->folder, folders) == WF_INBOX_ID;
    return from_inbox && label->basis < WF_BASIS_FILED && whereabouts->absence_counts &&
                   example->reading == WF_READING_READ
               ? found_in(WF_INBOX_ID, WF_BASIS_LYING)
               : *label;
}

/* Some mail programs move a message by copying it, and delete the original later. */
static gboolean ends_a_copy(const WfExample *example, const WfWhereabouts *whereabouts,
                            const WfFolders *folders, Move *move)
{
    *move = (Move){pick(whereabouts->before, example->places, example->label.folder, folders),
                   example->copied_to};
    const WfFolder *from = wf_folders_get(folders, move->from);
    return from && !from->deleted && whereabouts->absence_counts &&
           wf_folders_get(folders, move->to) && wf_places_hold(example->places, move->to);
}

guint32 wf_label_copied_to(const WfExample *example, const GArray *before, const WfFolders *folders)
{
    if (pick(before, NULL, WF_NO_FOLDER, folders) == WF_NO_FOLDER ||
        pick(before, example->places, WF_NO_FOLDER, folders) != WF_NO_FOLDER)
        return WF_NO_FOLDER;
    guint32 added = pick(example->places, before, WF_NO_FOLDER, folders);
    return added != WF_NO_FOLDER ? added : example->copied_to;
}

/* Whether it has come to a folder from the archive or, after a move, by way of the trash. */
static gboolean is_fetched_back(const WfExample *example, const GArray *before, guint32 lies_in,
                                const WfFolders *folders)
{
    const WfLabel *label = &example->label;
    return lies_in != WF_NO_FOLDER && lies_in != WF_INBOX_ID && lies_in != label->folder &&
           pick(before, NULL, WF_NO_FOLDER, folders) == WF_NO_FOLDER &&
           (label->basis == WF_BASIS_MOVED || wf_places_hold(before, WF_ARCHIVE_PLACE));
}

WfLabel wf_label_resolve(const WfExample *example, const WfWhereabouts *whereabouts,
                         const WfFolders *folders)
{
    const WfLabel *label = &example->label;
    Move move;
    gboolean moved = find_move(example, whereabouts->before, folders, &move) ||
                     ends_a_copy(example, whereabouts, folders, &move);
    /* Only a move out of the very folder that the user named shows a later change of mind. */
    gboolean taken_back = moved && move.from == label->folder;
    if (label->basis >= WF_BASIS_TAUGHT && !taken_back)
        return *label;
    if (moved)
        return label->basis == WF_BASIS_MOVED && move.to == label->folder
                   ? *label
                   : moved_to(move.to, move.from, whereabouts->now);

    guint32 lies_in = pick(example->places, NULL, label->folder, folders);
    if (is_fetched_back(example, whereabouts->before, lies_in, folders))
        return moved_to(lies_in, label->folder, whereabouts->now);
    if (label->basis == WF_BASIS_MOVED)
        return *label;
    if (lies_in == WF_INBOX_ID)
        return label->basis < WF_BASIS_FILED && example->reading == WF_READING_READ &&
                       was_filed(example, whereabouts, folders)
                   ? moved_to(WF_INBOX_ID, example->delivered_folder, whereabouts->now)
                   : *label;
    if (lies_in != WF_NO_FOLDER) {
        gboolean as_filed = example->delivered_status == WF_STATUS_FILE &&
                            label->basis < WF_BASIS_FILED &&
                            wf_places_hold(example->places, example->delivered_folder);
        return label_in_folder(example, as_filed ? example->delivered_folder : lies_in,
                               whereabouts->last_rescue);
    }
    return wf_places_hold(example->places, WF_ARCHIVE_PLACE)
               ? label_in_archive(example, whereabouts, folders)
               : label_when_gone(example, whereabouts, folders);
}
