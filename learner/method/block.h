/* Blocks: the part of a list's, a sender's or a thread's mail that the user wants in the inbox,
 * although a habit or the method would file it. */
#pragma once

#include "learner/method/habit.h"

typedef enum {
    WF_BLOCK_NONE,
    WF_BLOCK_RESCUED, /* it is like a message that the user moved from a folder to the inbox */
    WF_BLOCK_KEPT,    /* it is of a kind that the user leaves in the inbox */
} WfBlockKind;

typedef struct {
    WfBlockKind kind;
    WfFilingKeyKind such_mail; /* whose mail shows that: the list's, the sender's or the thread's */
} WfBlock;

/* What keeps the message out of `folder`. `habit` is the one that applies to the message. */
WfBlock wf_block_find(WfTxn *txn, const WfFilingHistories *histories, const WfVector *vector,
                      WfHabit habit, guint32 folder);

/* For listing blocks. The first tells whether a rescue, given as its entry and its lesson, is still
 * in force. The second tells whether WF_BLOCK_KEPT keeps mail like this lesson's out of `folder`.
 */
gboolean wf_block_rescue_holds(WfTxn *txn, const WfFilingHistories *histories,
                               const WfFilingEntry *rescue, const WfLesson *rescued);
gboolean wf_block_keeps(WfTxn *txn, const WfFilingHistories *histories, const WfLesson *message,
                        WfHabit habit, guint32 folder);

/* The ids by which blocks are lifted (store/habits.h). */
guint64 wf_block_id_of_rescue(const WfId *message);
guint64 wf_block_id_of_kept(const WfFilingHistories *histories);
