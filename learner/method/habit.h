/* Habits: what the user always does with a list, a sender or a thread. They act at once, where a
 * model that has seen a newsletter in the inbox a hundred times would take long to come round. The
 * exceptions to a habit are blocks (block.h). */
#pragma once

#include "learner/method/filing-history.h"
#include "learner/method/linear.h"

/* So many moves or messages make a habit, and so many rescues in a row end one. */
#define WF_HABIT_LENGTH 3

typedef enum {
    WF_HABIT_NONE,
    WF_HABIT_LIST_MOVED,   /* the user's last moves of this list's mail all went there */
    WF_HABIT_SENDER_MOVED, /* likewise for a sender without a list, who is in no other folder */
    WF_HABIT_LIST,         /* most of the list's mail lies there, and none in another folder */
    WF_HABIT_THREAD,       /* so does the thread that this replies to */
    WF_HABITS,
} WfHabitKind;

typedef struct {
    WfHabitKind kind;
    guint32 folder;
} WfHabit;

#define WF_NO_HABIT ((WfHabit){WF_HABIT_NONE, WF_NO_FOLDER})

/* The habit for the message's list or, if it has none, for its sender, whatever the message says.
 */
WfHabit wf_habit_of_origin(WfTxn *txn, const WfFilingHistories *histories);

/* The id by which that habit is lifted (store/habits.h). */
guint64 wf_habit_id(const WfFilingHistories *histories);

/* The habit that applies to this message. A sender's applies only to mail like the moved mail, and
 * `likeness` then receives how like the nearest of those the message is. */
WfHabit wf_habit_find(WfTxn *txn, const WfFilingHistories *histories, const WfVector *vector,
                      gboolean is_reply, double *likeness);
