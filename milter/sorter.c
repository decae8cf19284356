#include "milter/sorter.h"

#include "learner/error.h"
#include "learner/message.h"
#include "learner/open-stores.h"

/* Usually one worker for each processor is at work, since more would only take memory. But there
 * may be more, so that a few slow messages do not hold up the rest. */
enum {
    WORKERS_A_PROCESSOR = 4,
    WORKERS_MIN = 8,
    WORKERS_MAX = 64,
};

/* A worker is told the mailbox's name after one of these letters. Its reply is a packed stamp,
 * which in the second case follows the message's content hash. */
#define PLAIN 'p'
#define TO_BE_SEALED 's'

/* This and the next two run in a worker, which has its own copy of the open stores. */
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

static GBytes *answer(const char *client, GBytes *message, void *stores, GError **error)
{
    g_autoptr(GBytes) stamp = judge(client + 1, message, stores, error);
    if (!stamp || *client == PLAIN)
        return g_steal_pointer(&stamp);
    g_autoptr(WfDigest) digest = wf_digest_read(message, WF_READ_NO_DOCUMENTS, error);
    if (!digest)
        return NULL;
    WfContentHash content = wf_content_hash(digest);
    GByteArray *reply = g_bytes_unref_to_array(g_steal_pointer(&stamp));
    g_byte_array_prepend(reply, content.bytes, sizeof content.bytes);
    return g_byte_array_free_to_bytes(reply);
}

static void close_stores(void *stores)
{
    wf_open_stores_free(stores);
}

WfWorkers *wf_sorter_start(const WfSettings *settings, GError **error)
{
    g_autoptr(WfOpenStores) stores = wf_open_stores_new(settings);
    guint wanted = WORKERS_A_PROCESSOR * g_get_num_processors();
    WfWorkersPlan plan = {.answer = answer,
                          .finish = close_stores,
                          .data = stores,
                          .answer_name = "verdict",
                          .most = CLAMP(wanted, WORKERS_MIN, WORKERS_MAX),
                          .usual = g_get_num_processors(),
                          .wait_seconds = WF_SORTER_WAIT_SECONDS,
                          .work_seconds = WF_SORTER_WORK_SECONDS,
                          .repeatable = TRUE};
    return wf_workers_start(&plan, error);
}

static WfStamp *read_reply(GBytes *reply, WfContentHash *content)
{
    if (!content)
        return wf_stamp_unpack(reply);
    gsize size = g_bytes_get_size(reply);
    gsize taken = MIN(size, sizeof content->bytes);
    memcpy(content->bytes, g_bytes_get_data(reply, NULL), taken);
    g_autoptr(GBytes) rest = g_bytes_new_from_bytes(reply, taken, size - taken);
    return wf_stamp_unpack(rest);
}

WfStamp *wf_sorter_judge(WfWorkers *workers, const char *mailbox, GBytes *message,
                         WfContentHash *content, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autofree char *client = g_strdup_printf("%c%s", content ? TO_BE_SEALED : PLAIN, mailbox);
    g_autoptr(GBytes) reply = wf_workers_ask(workers, client, message, &failure);
    if (reply)
        return read_reply(reply, content);
    if (g_error_matches(failure, WF_ERROR, WF_ERROR_CRASHED))
        wf_fail_hint(error, WF_ERROR_CRASHED,
                     "if all mail for this mailbox fails so, its store is damaged", "%s",
                     failure->message);
    else
        g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}
