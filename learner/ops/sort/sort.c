#include "learner/sort.h"

#include "learner/core/places-lock.h"
#include "learner/ops/sort/move-log.h"
#include "learner/ops/sort/once-read.h"
#include "learner/store/handling.h"

#define PROGRESS_STEP 64

static gboolean consider(WfSortPlan *plan, const WfSourceMessage *message, GError **error)
{
    gboolean once_read = plan->sorted->once_read;
    g_auto(WfJudged) judged = {0};
    if (!wf_sort_plan_judge(plan, message, once_read, &judged, error))
        return FALSE;
    if (!judged.digest || !judged.verdict->folder)
        return TRUE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return FALSE;
    if (wf_message_is_summary(snapshot->txn, &judged.digest->id))
        return TRUE;
    if (once_read && !wf_once_read_is_due(snapshot->txn, message, judged.digest))
        plan->sorted->waiting++;
    else
        wf_sort_plan_add(plan, snapshot->txn, &judged);
    return TRUE;
}

static gboolean make_plan(WfSortPlan *plan, WfProgressFunc progress, GError **error)
{
    for (guint i = 0; i < plan->inbox->len; i++)
        wf_source_expect(plan->source, plan->inbox->pdata[i]);
    for (guint i = 0; i < plan->inbox->len; i++) {
        if (!consider(plan, plan->inbox->pdata[i], error))
            return FALSE;
        if (progress && i % PROGRESS_STEP == 0)
            progress("Sorting", i, plan->inbox->len);
    }
    return TRUE;
}

static gboolean follow_options(WfSortPlan *plan, gboolean move, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return FALSE;
    plan->sorted->once_read = snapshot->options.once_read;
    g_clear_pointer(&snapshot, wf_snapshot_free);
    return !move || !plan->sorted->once_read || wf_once_read_note(plan, error);
}

WfSortReport *wf_sort(WfMailbox *mailbox, WfSource *source, gboolean move, WfProgressFunc progress,
                      GError **error)
{
    if (move && !wf_sort_check_movable(source, error))
        return NULL;
    g_autoptr(WfPlacesLock) lock = move ? wf_places_lock(mailbox, error) : NULL;
    if (move && (!lock || !wf_move_log_recover(mailbox, error)))
        return NULL;
    g_autoptr(WfSortPlan) plan = wf_sort_plan_new(mailbox, source, error);
    if (!plan || !follow_options(plan, move, error) || !make_plan(plan, progress, error) ||
        !wf_source_check(source, error) || (move && !wf_sort_plan_carry_out(plan, NULL, error)))
        return NULL;
    return g_steal_pointer(&plan->sorted);
}
