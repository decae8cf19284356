#include "learner/ops/sort/once-read.h"

#include "learner/core/change.h"
#include "learner/core/places-lock.h"
#include "learner/ops/sort/move-log.h"
#include "learner/store/handling.h"

#define WAIT_SECONDS WF_DAY_SECONDS

/* Mail that was stored longer ago than this, and that the user had left in the inbox before we ever
 * saw it unread, is there by their choice. */
#define RECENT_SECONDS (7 * WF_DAY_SECONDS)

static gint64 now_seconds(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static gboolean note_reading(WfTxn *txn, const WfId *id, gboolean seen)
{
    const WfHandling old = wf_handling_get(txn, id);
    WfHandling handling = old;
    gint64 now = now_seconds();
    if (!seen)
        handling = (WfHandling){old.done | WF_HANDLED_UNREAD, 0};
    else if ((old.done & WF_HANDLED_UNREAD) && (!old.read_since || old.read_since > now))
        handling.read_since = now;
    gboolean changed = handling.done != old.done || handling.read_since != old.read_since;
    if (changed)
        wf_handling_put(txn, id, handling);
    return changed;
}

gboolean wf_once_read_note(const WfSortPlan *plan, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_WRITE, error);
    if (!snapshot)
        return FALSE;
    gboolean changed = FALSE;
    for (guint i = 0; i < plan->inbox->len; i++) {
        const WfSourceMessage *message = plan->inbox->pdata[i];
        WfId id;
        if (wf_sort_plan_identify(plan, snapshot->txn, message, &id) == WF_COPY_KNOWN &&
            wf_txn_get(snapshot->txn, WF_TABLE_EXAMPLES, WF_SLICE(id), NULL))
            changed |= note_reading(snapshot->txn, &id, message->seen);
    }
    return !changed || wf_change_commit_unrecorded(snapshot, error);
}

static gboolean is_due(const WfSourceMessage *message, WfHandling handling, gint64 arrived)
{
    gint64 read = handling.done & WF_HANDLED_UNREAD ? handling.read_since : arrived;
    /* A flag is how people keep a message in sight. */
    return message->seen && !message->flagged && read > 0 && read <= now_seconds() - WAIT_SECONDS;
}

gboolean wf_once_read_is_due(WfTxn *txn, const WfSourceMessage *message, const WfDigest *digest)
{
    g_autoptr(WfExample) example = wf_example_get(txn, &digest->id);
    gint64 arrived = digest->arrived > 0 ? digest->arrived : message->modified;
    return is_due(message, wf_handling_get(txn, &digest->id), example ? example->arrived : arrived);
}

/* Whether the message may still be filed. An import learns old mail that is read and in the inbox
 * as belonging there. That label is disregarded if we have seen the message unread, or if it was
 * stored lately, since then the user has merely read it late. */
static gboolean is_open(const WfExample *example, const WfSourceMessage *message,
                        WfHandling handling)
{
    const WfLabel *label = &example->label;
    if (handling.done & WF_HANDLED_FILING)
        return FALSE;
    if (label->basis == WF_BASIS_LYING && label->folder == WF_INBOX_ID)
        return (handling.done & WF_HANDLED_UNREAD) ||
               message->modified > now_seconds() - RECENT_SECONDS;
    return label->basis < WF_BASIS_FILED;
}

static GPtrArray *find_due(const WfSortPlan *plan, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    GPtrArray *due = g_ptr_array_new();
    for (guint i = 0; snapshot->options.filing && i < plan->inbox->len; i++) {
        WfSourceMessage *message = plan->inbox->pdata[i];
        WfId id;
        if (wf_sort_plan_identify(plan, snapshot->txn, message, &id) != WF_COPY_KNOWN)
            continue;
        g_autoptr(WfExample) example = wf_example_get(snapshot->txn, &id);
        WfHandling handling = wf_handling_get(snapshot->txn, &id);
        if (example && is_open(example, message, handling) &&
            is_due(message, handling, example->arrived)) {
            wf_source_expect(plan->source, message);
            g_ptr_array_add(due, message);
        }
    }
    return due;
}

/* Appends the message's id to `staying` unless it is going to move. */
static gboolean consider(WfSortPlan *plan, const WfSourceMessage *message, GArray *staying,
                         GError **error)
{
    g_auto(WfJudged) judged = {0};
    if (!wf_sort_plan_judge(plan, message, TRUE, &judged, error))
        return FALSE;
    if (!judged.digest)
        return TRUE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_READ, error);
    if (snapshot && !(judged.verdict->folder && wf_sort_plan_add(plan, snapshot->txn, &judged)))
        g_array_append_val(staying, judged.digest->id);
    return snapshot != NULL;
}

/* Each message is judged only once. Otherwise any later lesson or rule could make old mail leave
 * the inbox, long after the user had got used to finding it there. */
static gboolean leave_for_good(const WfSortPlan *plan, const GArray *staying, GError **error)
{
    if (staying->len == 0)
        return TRUE;
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(plan->mailbox, WF_TXN_WRITE, error);
    for (guint i = 0; snapshot && i < staying->len; i++)
        wf_handling_mark(snapshot->txn, &g_array_index(staying, WfId, i), WF_HANDLED_FILING);
    return snapshot && wf_change_commit_unrecorded(snapshot, error);
}

static gboolean file_due(WfSortPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) due = wf_once_read_note(plan, error) ? find_due(plan, error) : NULL;
    if (!due)
        return FALSE;
    g_autoptr(GArray) staying = g_array_new(FALSE, FALSE, sizeof(WfId));
    for (guint i = 0; i < due->len; i++)
        if (!consider(plan, due->pdata[i], staying, error))
            return FALSE;
    return wf_source_check(plan->source, error) && leave_for_good(plan, staying, error) &&
           wf_sort_plan_carry_out(plan, "filed once read", error);
}

WfSortReport *wf_sort_read_mail(WfMailbox *mailbox, WfSource *source, GError **error)
{
    g_autoptr(WfSnapshot) snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
    if (!snapshot)
        return NULL;
    if (!snapshot->options.once_read)
        return wf_sort_report_new();
    g_clear_pointer(&snapshot, wf_snapshot_free);

    g_autoptr(WfPlacesLock) lock =
        wf_sort_check_movable(source, error) ? wf_places_lock(mailbox, error) : NULL;
    if (!lock || !wf_move_log_recover(mailbox, error))
        return NULL;
    g_autoptr(WfSortPlan) plan = wf_sort_plan_new(mailbox, source, error);
    return plan && file_due(plan, error) ? g_steal_pointer(&plan->sorted) : NULL;
}
