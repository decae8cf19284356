#include "learner/mail/isolate.h"

#include "learner/error.h"
#include "learner/parallel.h"
#include "learner/workers.h"

#include <unistd.h>

/* Within our limits, the worst message takes about a second. */
#define PARSE_SECONDS 60

static WfWorkers *parsers;
static pid_t owner; /* a child of that process has a copy of the pool, which it cannot use */

/* A request is the message, and then a byte of WfReadFlags. */
static GBytes *parse(G_GNUC_UNUSED const char *client, GBytes *request, G_GNUC_UNUSED void *data,
                     GError **error)
{
    gsize size = 0;
    const guint8 *bytes = g_bytes_get_data(request, &size);
    g_autoptr(GBytes) message = g_bytes_new_static(bytes, size - 1);
    g_autoptr(WfDigest) digest = wf_digest_parse(message, bytes[size - 1], error);
    return digest ? wf_digest_pack(digest) : NULL;
}

static GBytes *request_for(GBytes *message, WfReadFlags flags)
{
    gsize size = MIN(g_bytes_get_size(message), WF_MESSAGE_MAX);
    GByteArray *request = g_byte_array_sized_new(size + 1);
    g_byte_array_append(request, g_bytes_get_data(message, NULL), size);
    return g_byte_array_free_to_bytes(g_byte_array_append(request, &(guint8){flags}, 1));
}

static gboolean is_isolated(void)
{
    return parsers && owner == getpid();
}

gboolean wf_mail_isolate(GError **error)
{
    if (is_isolated())
        return TRUE;
    WfWorkersPlan plan = {.answer = parse,
                          .answer_name = "result",
                          .most = wf_parallel_workers(),
                          .wait_seconds = 2 * PARSE_SECONDS,
                          .work_seconds = PARSE_SECONDS,
                          .repeatable = TRUE};
    parsers = wf_workers_start(&plan, error);
    owner = getpid();
    return parsers != NULL;
}

void wf_mail_end_isolation(void)
{
    if (is_isolated())
        g_clear_pointer(&parsers, wf_workers_free);
}

WfDigest *wf_digest_read(GBytes *message, WfReadFlags flags, GError **error)
{
    if (!is_isolated())
        return wf_digest_parse(message, flags, error);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) request = request_for(message, flags);
    g_autoptr(GBytes) reply = wf_workers_ask(parsers, "", request, &failure);
    if (reply)
        return wf_digest_unpack(reply);
    if (g_error_matches(failure, WF_ERROR, WF_ERROR_DATA))
        g_propagate_error(error, g_steal_pointer(&failure));
    else
        wf_fail(error, WF_ERROR_DATA, "the message cannot be parsed: %s", failure->message);
    return NULL;
}
