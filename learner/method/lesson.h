/* What one example did to the model: enough to take it out again, and to say how much it counts. */
#pragma once

#include "learner/store/examples.h"
#include "learner/text/features.h"

/* Values and steps are whole multiples of 1 / WF_UNIT, so that subtracting them is exact. */
#define WF_UNIT 4096
#define WF_RIVALS 3

typedef struct {
    guint32 folder;
    gint32 size; /* negative for a rival; 0 for no step */
} WfStep;

/* The stored record is this, then the keys, then the values. */
typedef struct {
    WfId id;
    WfFilingKeys filing_keys;
    gint64 arrived;
    guint32 number; /* rises with each lesson */
    guint32 folder;
    guint32 basis;     /* WfBasis */
    guint16 neglected; /* it lies in the inbox but seems to belong elsewhere, so it did nothing */

    /* The keys include each of the message's words but the stop words, stemmed in the mailbox's
     * language. They can then say whether it has a word, without the message being read. */
    guint16 lists_words;

    /* The verdict on it just before it was learned. */
    guint32 guess;
    float confidence;
    guint32 habit_kind; /* WfHabitKind; none if a block held the message back */
    guint32 habit_folder;

    WfStep steps[1 + WF_RIVALS]; /* its own folder's first */
} WfLessonHead;

typedef struct {
    WfLessonHead head;
    guint count;
    guint64 *keys; /* of its features, in the order of wf_features_extract() */
    guint16 *values;
} WfLesson;

WfLesson *wf_lesson_new(guint count);
void wf_lesson_free(WfLesson *lesson);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfLesson, wf_lesson_free)

gboolean wf_lesson_has(const WfLesson *lesson, guint64 key);

/* NULL for a message that has not been learned. */
WfLesson *wf_lesson_get(WfTxn *txn, const WfId *id);

/* NULL for one that has been taken out. */
WfLesson *wf_lesson_numbered(WfTxn *txn, guint32 number);

/* The next, newest first, from a cursor on WF_TABLE_LESSONS; NULL at the end. */
WfLesson *wf_lesson_next(WfTxn *txn, WfCursor *cursor);

void wf_lesson_put(WfTxn *txn, const WfLesson *lesson);
void wf_lesson_delete(WfTxn *txn, const WfLesson *lesson);
