/* The habits and blocks that the user's way of filing has formed, and lifting them. */
#pragma once

#include "learner/mailbox.h"
#include "learner/preview.h"

typedef enum {
    /* Habits, which file mail. */
    WF_HABIT_FROM_MOVES,   /* the user keeps moving this sender's or list's mail to the folder */
    WF_HABIT_FROM_PLACES,  /* most of this list's mail lies there */
    WF_HABIT_FROM_THREADS, /* replies follow their conversation; it has no name and no folder */
    /* Blocks, which keep mail in the inbox. */
    WF_BLOCK_FROM_RESCUE,  /* the user moved a message out of the folder */
    WF_BLOCK_FROM_KEEPING, /* the user leaves such mail in the inbox, and files other mail there */
} WfHabitBasis;

typedef struct {
    char *id; /* it stays the same for as long as the habit or block lasts */
    WfHabitBasis basis;
    gboolean is_list;
    char *name;       /* the list's id, or the sender's address */
    char *folder;     /* that a habit files into, or that a block keeps mail out of */
    char *subject;    /* for a block, of a message that shows the kind; NULL if it has none */
    const char *held; /* for a habit, why nothing is filed into its folder, or NULL */
} WfHabitInfo;

static inline gboolean wf_habit_info_is_block(const WfHabitInfo *info)
{
    return info->basis >= WF_BLOCK_FROM_RESCUE;
}

/* A new array of WfHabitInfo, in order of name, a habit before its blocks. */
GArray *wf_habits_list(WfMailbox *mailbox, GError **error);

/* Lifts those that `which` names, each word by an id or by a sender or list that has only one.
 * Returns a new array of their WfHabitInfo. */
GArray *wf_habits_lift(WfMailbox *mailbox, char **which, WfPreview *preview, GError **error);
