/* Where the mail of one sender, list or thread has gone: in all, lately, and by the user's hand. */
#pragma once

#include "learner/method/lesson.h"

/* Entries of one kind are in order, the oldest first. */
typedef enum {
    WF_FILING_ENTRY_TALLY,  /* `number` examples are in `folder` */
    WF_FILING_ENTRY_RECENT, /* lesson `number`, which arrived at `time`, is one of the last few */
    WF_FILING_ENTRY_MOVE,   /* the user moved lesson `number` into `folder` at `time` */
    WF_FILING_ENTRY_RESCUE, /* the user moved it out of `folder`, to the inbox */
} WfFilingEntryKind;

typedef struct {
    guint32 kind; /* WfFilingEntryKind */
    guint32 folder;
    guint32 number;
    guint32 neglected; /* as its lesson is; it then has no part in the tally */
    gint64 time;       /* in microseconds */
} WfFilingEntry;

static inline WfFilingEntry *wf_filing_entry(const GArray *entries, guint place)
{
    return &g_array_index(entries, WfFilingEntry, place);
}

/* The filing histories that a message's filing keys lead to. Each is an array of WfFilingEntry,
 * perhaps empty. */
typedef struct {
    WfFilingKeys filing_keys;
    GArray *entries[WF_FILING_KEYS];
} WfFilingHistories;

void wf_filing_histories_load(WfFilingHistories *histories, WfTxn *txn,
                              const WfFilingKeys *filing_keys);
void wf_filing_histories_clear(WfFilingHistories *histories);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfFilingHistories, wf_filing_histories_clear)

/* Whose mail a message is, for habits and blocks: its list's if it has one, else its sender's. */
static inline WfFilingKeyKind wf_filing_origin(const WfFilingHistories *histories)
{
    return histories->filing_keys.keys[WF_FILING_KEY_LIST] ? WF_FILING_KEY_LIST
                                                           : WF_FILING_KEY_SENDER;
}

/* These three write the filing histories back. */
void wf_filing_histories_save(const WfFilingHistories *histories, WfTxn *txn);
void wf_filing_histories_add(WfFilingHistories *histories, WfTxn *txn, const WfLessonHead *lesson,
                             const WfLabel *label);
void wf_filing_histories_remove(WfFilingHistories *histories, WfTxn *txn,
                                const WfLessonHead *lesson);

/* A new array with the WfLesson of the last `most` entries of that kind and folder, newest first.
 */
GPtrArray *wf_filing_history_lessons(WfTxn *txn, const GArray *entries, WfFilingEntryKind kind,
                                     guint32 folder, guint most);

typedef struct {
    double here, elsewhere;
} WfSplit;

/* How many of a filing history's examples are in `folder`, and how many in others, the inbox among
 * them. */
WfSplit wf_filing_history_tally(const GArray *entries, guint32 folder);

/* The same for its last few, the newest counting 1 and each older one less. */
WfSplit wf_filing_history_lately(const GArray *entries, guint32 folder);

/* Of its last few that arrived at `since` or later, how many are in `folder`, and how many in the
 * inbox, neglected or not. Those in other folders do not count. */
WfSplit wf_filing_history_recent(const GArray *entries, guint32 folder, gint64 since);
