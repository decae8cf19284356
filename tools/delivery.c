#include "tools/delivery.h"

#include "learner/judge.h"
#include "learner/workers.h"
#include "tools/output.h"

/* The reply is empty for a user who is not enrolled. */
static GBytes *judge(G_GNUC_UNUSED const char *client, GBytes *message, void *data, GError **error)
{
    WfCall *call = data;
    if (!wf_call_prepare(call, WF_NEEDS_READ, error))
        return NULL;
    if (!wf_mailbox_is_enrolled(call->mailbox))
        return g_bytes_new(NULL, 0);
    g_autoptr(WfJudge) judge = wf_judge_new();
    g_autoptr(WfVerdict) verdict = wf_judge_message(judge, call->mailbox, message, error);
    if (!verdict)
        return NULL;
    WfStamp stamp = wf_verdict_stamp(verdict, call->mailbox);
    return wf_stamp_pack(&stamp);
}

/* Closing frees our place in the store's table of readers. */
static void close_store(void *call)
{
    g_clear_pointer(&((WfCall *)call)->mailbox, wf_mailbox_free);
}

WfStamp *wf_delivery_judge(WfCall *call, GBytes *message)
{
    WfWorkersPlan plan = {.answer = judge,
                          .finish = close_store,
                          .data = call,
                          .answer_name = "verdict",
                          .most = 1,
                          .work_seconds = WF_DELIVERY_SECONDS};
    g_autoptr(GError) error = NULL;
    g_autoptr(WfWorkers) workers = wf_workers_start(&plan, &error);
    g_autoptr(GBytes) reply = workers ? wf_workers_ask(workers, "", message, &error) : NULL;
    if (reply)
        return g_bytes_get_size(reply) ? wf_stamp_unpack(reply) : NULL;
    g_autofree char *cause = wf_error_text(error);
    wf_warn("%s; the message passes unsorted", cause);
    return NULL;
}
