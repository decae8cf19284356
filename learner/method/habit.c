#include "learner/method/habit.h"

/* So many examples make a habit. */
#define HABIT_LENGTH 3

/* The one folder, the inbox aside, that holds any of the filing history's mail, if it holds
 * `least`. */
static guint32 only_folder(const GArray *entries, guint32 least)
{
    const WfFilingEntry *only = NULL;
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = &g_array_index(entries, WfFilingEntry, i);
        if (entry->kind != WF_FILING_ENTRY_TALLY || entry->folder == WF_INBOX_ID)
            continue;
        if (only)
            return WF_NO_FOLDER;
        only = entry;
    }
    return only && only->number >= least ? only->folder : WF_NO_FOLDER;
}

/* The folder that the user's last few acts all chose. */
static guint32 running_folder(const GArray *entries)
{
    guint32 folder = WF_NO_FOLDER;
    guint run = 0;
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = &g_array_index(entries, WfFilingEntry, i);
        if (entry->kind != WF_FILING_ENTRY_ACT)
            continue;
        run = entry->folder == folder ? run + 1 : 1;
        folder = entry->folder;
    }
    return run >= HABIT_LENGTH && folder != WF_INBOX_ID ? folder : WF_NO_FOLDER;
}

WfHabit wf_habit_find(const WfFilingHistories *histories, gboolean is_reply)
{
    const GArray *list = histories->entries[WF_FILING_KEY_LIST];
    const GArray *sender = histories->entries[WF_FILING_KEY_SENDER];
    guint32 moved =
        histories->filing_keys.keys[WF_FILING_KEY_LIST] ? WF_NO_FOLDER : running_folder(sender);
    const WfHabit habits[] = {
        {WF_HABIT_LIST_MOVED, running_folder(list)},
        {WF_HABIT_SENDER_MOVED, moved == only_folder(sender, 1) ? moved : WF_NO_FOLDER},
        {WF_HABIT_LIST, only_folder(list, HABIT_LENGTH)},
        {WF_HABIT_THREAD,
         is_reply ? only_folder(histories->entries[WF_FILING_KEY_THREAD], 1) : WF_NO_FOLDER},
    };
    for (guint i = 0; i < G_N_ELEMENTS(habits); i++)
        if (habits[i].folder != WF_NO_FOLDER)
            return habits[i];
    return (WfHabit){WF_HABIT_NONE, WF_NO_FOLDER};
}

static gboolean was_taken_back(const GArray *entries, guint32 folder)
{
    guint moves_owed = 0;
    for (guint i = 0; i < entries->len; i++) {
        const WfFilingEntry *entry = &g_array_index(entries, WfFilingEntry, i);
        if (entry->kind != WF_FILING_ENTRY_ACT)
            continue;
        if (entry->folder == WF_INBOX_ID && entry->taken_from == folder)
            moves_owed = HABIT_LENGTH;
        else if (entry->folder == folder && moves_owed > 0)
            moves_owed--;
    }
    return moves_owed > 0;
}

gboolean wf_habit_is_suspended(const WfFilingHistories *histories, guint32 folder,
                               WfFilingKeyKind *key_kind)
{
    *key_kind =
        histories->filing_keys.keys[WF_FILING_KEY_LIST] ? WF_FILING_KEY_LIST : WF_FILING_KEY_SENDER;
    if (was_taken_back(histories->entries[*key_kind], folder))
        return TRUE;
    *key_kind = WF_FILING_KEY_THREAD;
    return was_taken_back(histories->entries[*key_kind], folder);
}
