#include "milter/sorter.h"

#include "learner/error.h"
#include "milter/mailboxes.h"

#include <sys/resource.h>

enum {
    /* More judges than processors, so that a few slow messages do not hold up the rest; and well
     * under the 126 readers that LMDB allows a store. */
    JUDGES_MIN = 4,
    JUDGES_MAX = 32,
    DESCRIPTORS_WANTED = 8192,
    DESCRIPTORS_A_STORE = 3,
    OPEN_STORES_MAX = 512,
};

/* Less than the mail server is told to wait for us. */
#define JUDGE_WAIT (5 * G_TIME_SPAN_SECOND)
#define STOP_WAIT (2 * G_TIME_SPAN_SECOND)

struct WfSorter {
    WfMailboxes *mailboxes;
    GAsyncQueue *judges; /* those that are free */
    guint judge_count;
};

static rlim_t raise_descriptor_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {CLAMP(DESCRIPTORS_WANTED, limit.rlim_cur, limit.rlim_max),
                            limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

WfSorter *wf_sorter_new(const WfSettings *settings)
{
    WfSorter *sorter = g_new0(WfSorter, 1);
    guint processors = g_get_num_processors();
    sorter->judge_count = CLAMP(2 * processors, JUDGES_MIN, JUDGES_MAX);
    sorter->judges = g_async_queue_new();
    for (guint i = 0; i < sorter->judge_count; i++)
        g_async_queue_push(sorter->judges, wf_judge_new());

    /* Stores get a third of the descriptors: libmilter spins when connections find none. */
    rlim_t stores = raise_descriptor_limit() / 3 / DESCRIPTORS_A_STORE;
    sorter->mailboxes = wf_mailboxes_new(settings, MIN(stores, OPEN_STORES_MAX));
    return sorter;
}

GArray *wf_sorter_judge(WfSorter *sorter, const char *mailbox, GBytes *message, GError **error)
{
    WfJudge *judge = g_async_queue_timeout_pop(sorter->judges, JUDGE_WAIT);
    if (!judge) {
        wf_fail(error, WF_ERROR_BUSY, "too many messages are being read at once");
        return NULL;
    }
    GArray *headers = wf_mailboxes_judge(sorter->mailboxes, mailbox, judge, message, error);
    /* In front, so that the judge whose memory of words is freshest works next. */
    g_async_queue_push_front(sorter->judges, judge);
    return headers;
}

void wf_sorter_stop(WfSorter *sorter)
{
    WfJudge *judge;
    while (sorter->judge_count > 0 &&
           (judge = g_async_queue_timeout_pop(sorter->judges, STOP_WAIT))) {
        wf_judge_free(judge);
        sorter->judge_count--;
    }
}
