/* Habits: what the user always does with a list, a sender or a thread. They act at once, where a
 * model that has seen a newsletter in the inbox a hundred times would take long to come round. */
#pragma once

#include "learner/method/filing-history.h"

typedef enum {
    WF_HABIT_NONE,
    WF_HABIT_LIST_MOVED,   /* the user's last moves of this list's mail all went there */
    WF_HABIT_SENDER_MOVED, /* likewise for a sender without a list, who is in no other folder */
    WF_HABIT_LIST,         /* the list's mail lies there and in no other folder */
    WF_HABIT_THREAD,       /* so does the thread that this replies to */
    WF_HABITS,
} WfHabitKind;

typedef struct {
    WfHabitKind kind;
    guint32 folder;
} WfHabit;

WfHabit wf_habit_find(const WfFilingHistories *histories, gboolean is_reply);

/* Whether the user has taken such mail out of `folder`, back to the inbox, and has not made a habit
 * of the folder since. `key_kind` receives what kind of mail: the list's, sender's or thread's. */
gboolean wf_habit_is_suspended(const WfFilingHistories *histories, guint32 folder,
                               WfFilingKeyKind *key_kind);
