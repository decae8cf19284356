#include "tools/delivery.h"

#include "learner/judge.h"
#include "tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define STAMP_TYPE "(dyymsmssas)"

static GVariant *judge(WfCall *call, GBytes *message, GError **error)
{
    if (!wf_call_prepare(call, WF_NEEDS_READ, error) || !wf_mailbox_is_enrolled(call->mailbox))
        return NULL;
    g_autoptr(WfJudge) judge = wf_judge_new();
    g_autoptr(WfVerdict) verdict = wf_judge_message(judge, call->mailbox, message, error);
    if (!verdict)
        return NULL;
    WfStamp stamp = wf_verdict_stamp(verdict, call->mailbox);
    char *no_concepts[] = {NULL};
    return g_variant_ref_sink(g_variant_new(
        "(dyymsmss^as)", stamp.confidence, stamp.status, stamp.separator, stamp.folder,
        stamp.reason, stamp.mailbox, stamp.concepts ? stamp.concepts : no_concepts));
}

G_GNUC_NORETURN static void be_the_child(WfCall *call, GBytes *message, int to_parent)
{
    g_autoptr(GError) error = NULL;
    GVariant *stamp = judge(call, message, &error);
    if (error)
        wf_warn("%s; the message passes unsorted", error->message);
    gsize size = stamp ? g_variant_get_size(stamp) : 0;
    gboolean sent = !stamp || write(to_parent, g_variant_get_data(stamp), size) == (ssize_t)size;
    /* Closing frees our slot in the store's table of readers. */
    wf_mailbox_free(call->mailbox);
    _exit(sent ? 0 : 1);
}

/* All that the child sends; NULL if it has not finished in time. */
static GBytes *receive(int from_child)
{
    gint64 deadline = g_get_monotonic_time() + WF_DELIVERY_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (;;) {
        struct pollfd input = {.fd = from_child, .events = POLLIN};
        gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;
        guint8 piece[BUFSIZ];
        if (left <= 0 || poll(&input, 1, (int)left) <= 0)
            return NULL;
        ssize_t count = read(from_child, piece, sizeof piece);
        if (count <= 0)
            return count ? NULL : g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
        g_byte_array_append(bytes, piece, (guint)count);
    }
}

static WfDelivery *delivery_of(GBytes *bytes)
{
    WfDelivery *delivery = g_new0(WfDelivery, 1);
    WfStamp *stamp = &delivery->stamp;
    guint8 status;
    delivery->storage =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(STAMP_TYPE), bytes, FALSE));
    g_variant_get(delivery->storage, "(dyym&sm&s&s^as)", &stamp->confidence, &status,
                  &stamp->separator, &stamp->folder, &stamp->reason, &stamp->mailbox,
                  &stamp->concepts);
    stamp->status = status;
    return delivery;
}

static WfDelivery *await(pid_t child, int from_child)
{
    g_autoptr(GBytes) answer = receive(from_child);
    if (!answer) {
        kill(child, SIGKILL);
        wf_warn("no verdict within %d s; the message passes unsorted", WF_DELIVERY_SECONDS);
        return NULL;
    }
    int status = 0;
    if (waitpid(child, &status, 0) == child && status != 0) {
        wf_warn("judging failed (is the store damaged?); the message passes unsorted");
        return NULL;
    }
    return g_bytes_get_size(answer) ? delivery_of(answer) : NULL;
}

WfDelivery *wf_delivery_judge(WfCall *call, GBytes *message)
{
    int ends[2] = {-1, -1};
    pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0)
        be_the_child(call, message, ends[1]);
    if (child < 0)
        wf_warn("cannot start a process: %s; the message passes unsorted", g_strerror(errno));
    close(ends[1]);
    WfDelivery *delivery = child > 0 ? await(child, ends[0]) : NULL;
    close(ends[0]);
    return delivery;
}

void wf_delivery_free(WfDelivery *delivery)
{
    if (!delivery)
        return;
    g_strfreev(delivery->stamp.concepts);
    g_variant_unref(delivery->storage);
    g_free(delivery);
}
