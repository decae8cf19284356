#include "learner/verdict.h"

#include "learner/core/mailbox-private.h"
#include "learner/core/verdict-private.h"
#include "learner/explain/reason.h"
#include "learner/sight/look.h"

struct WfJudge {
    WfSnapshot *snapshot; /* of the mailbox that it served last; released between messages */
};

void wf_verdict_free(WfVerdict *verdict)
{
    if (!verdict)
        return;
    g_free(verdict->folder);
    g_free(verdict->guess);
    g_free(verdict->reason);
    g_strfreev(verdict->concepts);
    g_free(verdict);
}

WfStamp wf_verdict_stamp(const WfVerdict *verdict, const WfMailbox *mailbox)
{
    return (WfStamp){
        .status = verdict->status,
        .folder = verdict->folder,
        .reason = mailbox->settings->reason_header ? verdict->reason : NULL,
        .mailbox = mailbox->name,
        .confidence = verdict->confidence,
        .concepts = verdict->concepts,
        .separator = mailbox->settings->separator[0],
    };
}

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

WfVerdict *wf_verdict_of(const WfSnapshot *snapshot, const WfDecision *decision)
{
    WfVerdict *verdict = g_new0(WfVerdict, 1);
    verdict->status = WF_STATUS_INBOX;
    verdict->guess = g_strdup(wf_folders_name(snapshot->folders, decision->guess));
    verdict->confidence = decision->confidence;
    g_autofree char *reason = wf_reason(snapshot, decision);
    g_autofree char *seen = wf_sightings_describe(decision->sightings, decision->look_failed);
    verdict->reason = g_strjoin(" ", reason, seen, NULL);
    verdict->concepts = wf_sightings_concepts(decision->sightings);
    if (wf_decision_folder(decision) != WF_INBOX_ID) {
        verdict->status = snapshot->options.filing ? WF_STATUS_FILE : WF_STATUS_SUGGEST;
        verdict->folder = g_strdup(verdict->guess);
    }
    return verdict;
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
    judge->snapshot = wf_snapshot_take(mailbox, WF_TXN_READ, error);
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
