#include "milter/sorter.h"

#include "learner/error.h"
#include "learner/open-stores.h"

/* Workers start only when all others are busy. There may be more than processors, so that a few
 * slow messages do not hold up the rest. */
enum {
    WORKERS_A_PROCESSOR = 4,
    WORKERS_MIN = 8,
    WORKERS_MAX = 64,
};

/* This and the next run in a worker, which has its own copy of the open stores. */
static GBytes *judge(const char *name, GBytes *message, void *stores, GError **error)
{
    WfMailbox *mailbox = wf_open_stores_get(stores, name, WF_OPEN_READ, error);
    if (!mailbox)
        return NULL;
    if (!wf_mailbox_is_enrolled(mailbox)) {
        wf_fail(error, WF_ERROR_NO_USER, "%s is not enrolled", name);
        return NULL;
    }
    g_autoptr(WfVerdict) verdict =
        wf_judge_message(wf_open_stores_judge(stores), mailbox, message, error);
    if (!verdict)
        return NULL;
    WfStamp stamp = wf_verdict_stamp(verdict, mailbox);
    return wf_stamp_pack(&stamp);
}

static void close_stores(void *stores)
{
    wf_open_stores_free(stores);
}

WfWorkers *wf_sorter_start(const WfSettings *settings, GError **error)
{
    g_autoptr(WfOpenStores) stores = wf_open_stores_new(settings);
    guint wanted = WORKERS_A_PROCESSOR * g_get_num_processors();
    WfWorkersPlan plan = {.answer = judge,
                          .finish = close_stores,
                          .data = stores,
                          .answer_name = "verdict",
                          .most = CLAMP(wanted, WORKERS_MIN, WORKERS_MAX),
                          .wait_seconds = WF_SORTER_WAIT_SECONDS,
                          .work_seconds = WF_SORTER_WORK_SECONDS,
                          .repeatable = TRUE};
    return wf_workers_start(&plan, error);
}

WfStamp *wf_sorter_judge(WfWorkers *workers, const char *mailbox, GBytes *message, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) reply = wf_workers_ask(workers, mailbox, message, &failure);
    if (reply)
        return wf_stamp_unpack(reply);
    if (g_error_matches(failure, WF_ERROR, WF_ERROR_CRASHED))
        wf_fail_hint(error, WF_ERROR_CRASHED,
                     "if all mail for this mailbox fails so, its store is damaged", "%s",
                     failure->message);
    else
        g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}
