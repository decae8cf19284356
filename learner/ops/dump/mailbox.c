/* The lines of a dump that describe the mailbox as a whole. */
#include "learner/ops/dump/section.h"

#include "learner/core/targets.h"
#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/store/handling.h"

static json_t *dump_option(G_GNUC_UNUSED WfSnapshot *snapshot, WfSlice key, WfSlice value)
{
    return json_pack("{ss%ss%}", "name", key.data, key.size, "value", value.data, value.size);
}

static gboolean restore_option(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *name;
    const char *value;
    return wf_dump_unpack(line, error, "{ssss}", "name", &name, "value", &value) &&
           wf_option_set(snapshot->txn, name, value, error);
}

const WfSection wf_section_option = {"option", WF_TABLE_OPTIONS, dump_option, restore_option};

static json_t *dump_folder(WfSnapshot *snapshot, WfSlice key, G_GNUC_UNUSED WfSlice value)
{
    guint32 id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return NULL;
    const WfFolder *folder = wf_folders_get(snapshot->folders, wf_key_rising(id));
    json_t *filing = folder->choice == WF_CHOICE_NONE
                         ? json_null()
                         : json_boolean(folder->choice == WF_CHOICE_ON);
    return json_pack("{ss so ss sb sI}", "name", folder->name, "filing", filing, "hold",
                     wf_hold_name(folder->hold), "deleted", folder->deleted, "newest",
                     (json_int_t)folder->newest);
}

static gboolean restore_folder(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *typed;
    const char *hold;
    json_t *filing;
    int deleted;
    json_int_t newest;
    if (!wf_dump_unpack(line, error, "{ss so ss sb sI}", "name", &typed, "filing", &filing, "hold",
                        &hold, "deleted", &deleted, "newest", &newest))
        return FALSE;
    g_autofree char *name = wf_folder_name_clean(typed, error);
    WfFolder *folder = name ? wf_folders_ensure(snapshot->folders, name, error) : NULL;
    if (!folder)
        return FALSE;
    folder->deleted = deleted && folder->id != WF_INBOX_ID;
    folder->newest = wf_time_clamp(newest);
    if (json_is_boolean(filing))
        folder->choice = json_is_true(filing) ? WF_CHOICE_ON : WF_CHOICE_OFF;
    for (folder->hold = WF_HOLD_NONE; folder->hold <= WF_HOLD_LAST_STORED; folder->hold++)
        if (g_str_equal(hold, wf_hold_name(folder->hold)))
            return TRUE;
    return wf_fail(error, WF_ERROR_DATA, "\"%s\" is no hold", hold);
}

const WfSection wf_section_folder = {"folder", WF_TABLE_FOLDERS, dump_folder, restore_folder};

static json_t *dump_forgotten(WfSnapshot *snapshot, WfSlice key, G_GNUC_UNUSED WfSlice value)
{
    WfId id;
    if (!wf_txn_unpack(snapshot->txn, key, &id, sizeof id))
        return NULL;
    return json_pack("{so so*}", "id", wf_dump_id(&id), "summary",
                     wf_message_is_summary(snapshot->txn, &id) ? json_true() : NULL);
}

static gboolean restore_forgotten(WfSnapshot *snapshot, json_t *line, GError **error)
{
    const char *hex;
    WfId id;
    int is_summary = FALSE;
    if (!wf_dump_unpack(line, error, "{ss s?b}", "id", &hex, "summary", &is_summary) ||
        !wf_restore_id(hex, &id, error))
        return FALSE;
    if (is_summary)
        wf_message_set_summary(snapshot->txn, &id);
    else
        wf_message_set_forgotten(snapshot->txn, &id, TRUE);
    return TRUE;
}

const WfSection wf_section_forgotten = {"forgotten", WF_TABLE_FORGOTTEN, dump_forgotten,
                                        restore_forgotten};
