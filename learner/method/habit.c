#include "learner/method/habit.h"

/* So many examples make a habit. */
#define HABIT_LENGTH 3

/* The one folder, the inbox aside, that holds any of the trail's mail, if it holds `least`. */
static guint32 only_folder(const GArray *marks, guint32 least)
{
    const WfMark *only = NULL;
    for (guint i = 0; i < marks->len; i++) {
        const WfMark *mark = &g_array_index(marks, WfMark, i);
        if (mark->kind != WF_MARK_TALLY || mark->folder == WF_INBOX_ID)
            continue;
        if (only)
            return WF_NO_FOLDER;
        only = mark;
    }
    return only && only->number >= least ? only->folder : WF_NO_FOLDER;
}

/* The folder that the user's last few acts all chose. */
static guint32 running_folder(const GArray *marks)
{
    guint32 folder = WF_NO_FOLDER;
    guint run = 0;
    for (guint i = 0; i < marks->len; i++) {
        const WfMark *mark = &g_array_index(marks, WfMark, i);
        if (mark->kind != WF_MARK_ACT)
            continue;
        run = mark->folder == folder ? run + 1 : 1;
        folder = mark->folder;
    }
    return run >= HABIT_LENGTH && folder != WF_INBOX_ID ? folder : WF_NO_FOLDER;
}

WfHabit wf_habit_find(const WfTrails *trails, gboolean is_reply)
{
    const GArray *list = trails->marks[WF_TIE_LIST];
    const GArray *sender = trails->marks[WF_TIE_SENDER];
    guint32 moved = trails->ties.keys[WF_TIE_LIST] ? WF_NO_FOLDER : running_folder(sender);
    const WfHabit habits[] = {
        {WF_HABIT_LIST_MOVED, running_folder(list)},
        {WF_HABIT_SENDER_MOVED, moved == only_folder(sender, 1) ? moved : WF_NO_FOLDER},
        {WF_HABIT_LIST, only_folder(list, HABIT_LENGTH)},
        {WF_HABIT_THREAD, is_reply ? only_folder(trails->marks[WF_TIE_THREAD], 1) : WF_NO_FOLDER},
    };
    for (guint i = 0; i < G_N_ELEMENTS(habits); i++)
        if (habits[i].folder != WF_NO_FOLDER)
            return habits[i];
    return (WfHabit){WF_HABIT_NONE, WF_NO_FOLDER};
}

static gboolean was_taken_back(const GArray *marks, guint32 folder)
{
    guint moves_owed = 0;
    for (guint i = 0; i < marks->len; i++) {
        const WfMark *mark = &g_array_index(marks, WfMark, i);
        if (mark->kind != WF_MARK_ACT)
            continue;
        if (mark->folder == WF_INBOX_ID && mark->taken_from == folder)
            moves_owed = HABIT_LENGTH;
        else if (mark->folder == folder && moves_owed > 0)
            moves_owed--;
    }
    return moves_owed > 0;
}

gboolean wf_habit_is_suspended(const WfTrails *trails, guint32 folder, WfTie *tie)
{
    *tie = trails->ties.keys[WF_TIE_LIST] ? WF_TIE_LIST : WF_TIE_SENDER;
    if (was_taken_back(trails->marks[*tie], folder))
        return TRUE;
    *tie = WF_TIE_THREAD;
    return was_taken_back(trails->marks[*tie], folder);
}
