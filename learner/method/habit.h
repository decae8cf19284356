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

/* What habits need to know of a message, besides its features. Fingerprints store these values. */
typedef enum {
    WF_TRAIT_REPLY = 1 << 0,
    WF_TRAIT_AUTOMATIC = 1 << 1, /* a program wrote it */
} WfTraits;

/* The habit that applies to this message. A sender's applies only to mail like the moved mail. */
WfHabit wf_habit_find(WfTxn *txn, const WfFilingHistories *histories, const WfVector *vector,
                      WfTraits traits);

/* Whether the sender has just a few messages in the folder, all on one topic, and this is on
 * another. A method would then go by the address alone, and form the habit that the user has not.
 */
gboolean wf_habit_is_new_topic(WfTxn *txn, const WfFilingHistories *histories,
                               const WfVector *vector, guint32 folder);
