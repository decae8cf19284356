/* Where the mail of one sender, list or thread has gone: in all, lately, and by the user's hand. */
#pragma once

#include "learner/method/lesson.h"

typedef enum {
    WF_FILING_ENTRY_TALLY,  /* `number` examples are in `folder` */
    WF_FILING_ENTRY_RECENT, /* lesson `number` was one of the last few; these are oldest first */
    WF_FILING_ENTRY_ACT,    /* lesson `number` was a move or a correction; likewise, by `acted` */
} WfFilingEntryKind;

typedef struct {
    guint32 kind; /* WfFilingEntryKind */
    guint32 folder;
    guint32 number;
    guint32 taken_from;
    gint64 acted;
} WfFilingEntry;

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

/* Both write the filing histories back. */
void wf_filing_histories_add(WfFilingHistories *histories, WfTxn *txn, guint32 lesson,
                             const WfLabel *label);
void wf_filing_histories_remove(WfFilingHistories *histories, WfTxn *txn, guint32 lesson,
                                guint32 folder);

typedef struct {
    double here, elsewhere;
} WfSplit;

/* How many of a filing history's examples are in `folder`, and how many in others, the inbox among
 * them. */
WfSplit wf_filing_history_tally(const GArray *entries, guint32 folder);

/* The same for its last few, the newest counting 1 and each older one less. */
WfSplit wf_filing_history_lately(const GArray *entries, guint32 folder);
