#include "learner/judge.h"

#include "learner/explain/verdict-private.h"

struct WfJudge {
    WfSnapshot *snapshot; /* of the mailbox that it served last; released between messages */
};

WfJudge *wf_judge_new(void)
{
    return g_new0(WfJudge, 1);
}

void wf_judge_free(WfJudge *judge)
{
    if (judge)
        wf_snapshot_free(judge->snapshot);
    g_free(judge);
}

static WfVerdict *judge_by(WfSnapshot *snapshot, GBytes *message, GError **error)
{
    g_autoptr(WfDigest) digest = wf_decision_read(snapshot, message, error);
    if (!digest)
        return NULL;
    g_autoptr(WfDecision) decision = wf_decide(snapshot, digest, WF_DECIDE_AS_KNOWN);
    g_autoptr(WfVerdict) verdict = wf_verdict_of(snapshot, decision);
    return wf_txn_check(snapshot->txn, error) ? g_steal_pointer(&verdict) : NULL;
}

static gboolean turn_to(WfJudge *judge, WfMailbox *mailbox, GError **error)
{
    if (judge->snapshot)
        return wf_snapshot_renew(judge->snapshot, mailbox, error);
    judge->snapshot = wf_snapshot_take_for_delivery(mailbox, error);
    return judge->snapshot != NULL;
}

WfVerdict *wf_judge_message(WfJudge *judge, WfMailbox *mailbox, GBytes *message, GError **error)
{
    WfVerdict *verdict =
        turn_to(judge, mailbox, error) ? judge_by(judge->snapshot, message, error) : NULL;
    if (judge->snapshot)
        wf_snapshot_release(judge->snapshot);
    return verdict;
}
