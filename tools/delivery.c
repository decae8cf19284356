#include "tools/delivery.h"

#include "learner/address.h"
#include "learner/judge.h"
#include "learner/seal.h"
#include "learner/workers.h"
#include "tools/output.h"

#include <unistd.h>

static GBytes *open_seal(const WfCall *call, GBytes *message)
{
    g_autofree char *keys = wf_seal_keys_directory(call->settings->socket);
    g_autofree char *mailbox =
        wf_address_mailbox(call->settings, call->user ? call->user : g_get_user_name(), NULL);
    g_autoptr(WfStamp) stamp = mailbox ? wf_seal_open(keys, mailbox, message) : NULL;
    return stamp ? wf_stamp_pack(stamp) : NULL;
}

/* The reply is empty for a user who is not enrolled. */
static GBytes *judge(G_GNUC_UNUSED const char *client, GBytes *message, void *data, GError **error)
{
    WfCall *call = data;
    g_autoptr(GError) refusal = NULL;
    gboolean may_judge = wf_call_prepare(call, WF_NEEDS_SETTINGS, &refusal);
    /* A user with an account of their own may not open the store, but can open their own seals. */
    GBytes *sealed =
        may_judge || (call->settings && geteuid() != 0) ? open_seal(call, message) : NULL;
    if (sealed)
        return sealed;
    if (!may_judge) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return NULL;
    }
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
    call->parses_in_place = TRUE; /* which is the worker */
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
