/* A plan for moving messages out of the inbox. `sort` makes one, and so do `watch` and the timer.
 */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/judge.h"
#include "learner/sort.h"

typedef struct {
    WfMailbox *mailbox;
    WfSource *source;
    WfJudge *judge;
    WfSortReport *sorted;
    GPtrArray *inbox; /* the WfSourceMessage in the inboxes that are not deleted */

    GPtrArray *listings; /* the arrays that `inbox` points into */
    GArray *moves;       /* WfSourceMove, for the messages that can move */
    GArray *filings;     /* what is kept of each of those */
} WfSortPlan;

WfSortReport *wf_sort_report_new(void);

/* Fails, with the cause, unless the source has an inbox whose mail we can move. */
gboolean wf_sort_check_movable(const WfSource *source, GError **error);

/* An empty plan, with the inboxes listed. It fails if there is no inbox. */
WfSortPlan *wf_sort_plan_new(WfMailbox *mailbox, WfSource *source, GError **error);
void wf_sort_plan_free(WfSortPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSortPlan, wf_sort_plan_free)

/* Whether an import has told the store which kept or forgotten message a copy is. A copy that the
 * store has dropped is WF_COPY_DROPPED. */
typedef enum {
    WF_COPY_UNKNOWN,
    WF_COPY_KNOWN,
    WF_COPY_DROPPED,
} WfCopyState;
WfCopyState wf_sort_plan_identify(const WfSortPlan *plan, WfTxn *txn,
                                  const WfSourceMessage *message, WfId *id);

typedef struct {
    const WfSourceMessage *message;
    WfDigest *digest; /* NULL if it could not be read, which the plan's report then says */
    WfVerdict *verdict;
} WfJudged;

/* Reads and judges a message. Call it with no snapshot taken. */
gboolean wf_sort_plan_judge(WfSortPlan *plan, const WfSourceMessage *message, gboolean once_read,
                            WfJudged *judged, GError **error);
void wf_judged_clear(WfJudged *judged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfJudged, wf_judged_clear)

/* Reports a message whose verdict names a folder, and returns whether it is going to move. It takes
 * the digest if the store lacks the message. */
gboolean wf_sort_plan_add(WfSortPlan *plan, WfTxn *txn, WfJudged *judged);

/* Moves the messages. For `sort`, `action` is NULL and this is one action in the history. Otherwise
 * it is a filing for wf_undo_filing(), and `action` starts its description. The caller holds the
 * lock of core/places-lock.h. */
gboolean wf_sort_plan_carry_out(WfSortPlan *plan, const char *action, GError **error);
