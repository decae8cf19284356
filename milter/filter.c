#include "milter/filter.h"

#include "learner/error.h"
#include "learner/stamp.h"
#include "milter/incoming.h"
#include "milter/log.h"
#include "milter/slow-callbacks.h"
#include "milter/sorter.h"

#include <libmilter/mfapi.h>

/* libmilter closes the connection when a packet is longer than this. Its default limit is less than
 * the longest header that Postfix passes on, so a sender could use one huge header to get forged
 * headers past us. */
#define PACKET_MAX (16 * 1024 * 1024)

#define DRAIN_WAIT G_TIME_SPAN_SECOND

static struct {
    const WfSettings *settings;
    char *keys; /* the directory of the keys that seal verdicts */
    WfMetrics *metrics;
    WfWorkers *workers;
    WfBudget budget;

    GMutex lock;
    GCond all_done;
    guint under_way;
} filter;

/* What the log says of a message. */
typedef struct {
    WfMilterOutcome outcome;
    guint removed;
    double confidence;
    GError *error;
} Report;

static void count_under_way(int change)
{
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&filter.lock);
    filter.under_way += change;
    if (filter.under_way == 0)
        g_cond_signal(&filter.all_done);
}

static WfIncoming *incoming_of(SMFICTX *context)
{
    if (!smfi_getpriv(context)) {
        smfi_setpriv(context, wf_incoming_new(filter.settings, &filter.budget));
        count_under_way(+1);
    }
    return smfi_getpriv(context);
}

static sfsistat forget_message(SMFICTX *context)
{
    if (smfi_getpriv(context)) {
        wf_incoming_free(smfi_getpriv(context));
        smfi_setpriv(context, NULL);
        count_under_way(-1);
    }
    return SMFIS_CONTINUE;
}

/* Asks the mail server to expect an answer only at the end of a message, which saves a round trip
 * for each header. If a server insists on the other answers, libmilter sends them for us. */
static sfsistat on_negotiate(G_GNUC_UNUSED SMFICTX *context, G_GNUC_UNUSED unsigned long actions,
                             unsigned long steps, G_GNUC_UNUSED unsigned long reserved1,
                             G_GNUC_UNUSED unsigned long reserved2, unsigned long *our_actions,
                             unsigned long *our_steps, unsigned long *our_reserved1,
                             unsigned long *our_reserved2)
{
    *our_actions = SMFIF_ADDHDRS | SMFIF_CHGHDRS;
    *our_steps =
        steps & (SMFIP_NOCONNECT | SMFIP_NOHELO | SMFIP_NOUNKNOWN | SMFIP_NODATA | SMFIP_NOEOH |
                 SMFIP_NR_MAIL | SMFIP_NR_RCPT | SMFIP_NR_HDR | SMFIP_NR_BODY);
    *our_reserved1 = *our_reserved2 = 0;
    return SMFIS_CONTINUE;
}

static sfsistat on_sender(SMFICTX *context, G_GNUC_UNUSED char **arguments)
{
    forget_message(context);
    return SMFIS_NOREPLY;
}

static sfsistat on_recipient(SMFICTX *context, char **arguments)
{
    wf_incoming_add_recipient(incoming_of(context), arguments);
    return SMFIS_NOREPLY;
}

static sfsistat on_header(SMFICTX *context, char *name, char *value)
{
    wf_incoming_add_header(incoming_of(context), name, value);
    return SMFIS_NOREPLY;
}

static sfsistat on_body(SMFICTX *context, unsigned char *bytes, size_t length)
{
    wf_incoming_add_body(incoming_of(context), bytes, length);
    return SMFIS_NOREPLY;
}

/* Copies of a header are deleted by number, from the last to the first. Postfix renumbers the
 * remaining copies after each deletion and Sendmail does not, and only this order suits both. */
static guint remove_forged(SMFICTX *context, GTree *forged)
{
    guint removed = 0;
    for (GTreeNode *node = g_tree_node_first(forged); node; node = g_tree_node_next(node))
        for (int index = GPOINTER_TO_INT(g_tree_node_value(node)); index > 0; index--) {
            if (smfi_chgheader(context, g_tree_node_key(node), index, NULL) != MI_SUCCESS)
                return removed;
            removed++;
        }
    return removed;
}

/* The Status header is added last. If the connection breaks halfway, the message has no status, and
 * so is not filed by an incomplete verdict. */
static gboolean add_headers(SMFICTX *context, const WfStamp *stamp)
{
    g_autoptr(GArray) headers = wf_stamp_headers(stamp);
    for (guint i = 0; i < headers->len; i++) {
        const WfHeader *header = &g_array_index(headers, WfHeader, i);
        if (smfi_addheader(context, (char *)header->name, header->value) != MI_SUCCESS)
            return FALSE;
    }
    return TRUE;
}

static gboolean add_seal(SMFICTX *context, const char *mailbox, const WfStamp *stamp,
                         const WfContentHash *content, GError **error)
{
    g_autofree char *seal = wf_seal(filter.keys, mailbox, stamp, content, error);
    return seal && smfi_addheader(context, WF_HEADER_SEALED, seal) == MI_SUCCESS;
}

static void judge(SMFICTX *context, WfIncoming *incoming, Report *report)
{
    static const WfMilterOutcome outcomes[] = {
        [WF_STATUS_NONE] = WF_MILTER_ERROR,
        [WF_STATUS_INBOX] = WF_MILTER_INBOX,
        [WF_STATUS_SUGGEST] = WF_MILTER_SUGGEST,
        [WF_STATUS_FILE] = WF_MILTER_FILE,
    };
    g_autoptr(GBytes) message = wf_incoming_take_message(incoming, &report->outcome);
    if (!message)
        return;
    const char *mailbox = wf_incoming_mailbox(incoming);
    gboolean sealed = smfi_getsymval(context, WF_SEAL_MACRO) != NULL;
    WfContentHash content = {0};
    g_autoptr(WfStamp) stamp =
        wf_sorter_judge(filter.workers, mailbox, message, sealed ? &content : NULL, &report->error);
    report->confidence = stamp ? stamp->confidence : 0;
    if (stamp && (sealed ? add_seal(context, mailbox, stamp, &content, &report->error)
                         : add_headers(context, stamp)))
        report->outcome = outcomes[wf_stamp_status(stamp)];
    else if (g_error_matches(report->error, WF_ERROR, WF_ERROR_NO_USER))
        report->outcome = WF_MILTER_NOT_ENROLLED;
    else if (g_error_matches(report->error, WF_ERROR, WF_ERROR_BUSY))
        report->outcome = WF_MILTER_BUSY;
    else
        report->outcome = WF_MILTER_ERROR;
}

/* Neither the reason nor the folder is logged: they are the user's own business. */
static void log_report(SMFICTX *context, const char *mailbox, const Report *report, double seconds)
{
    const char *queue_id = smfi_getsymval(context, "i");
    g_autoptr(GString) details = g_string_new(NULL);
    if (mailbox)
        g_string_append_printf(details, ", mailbox=<%s>", mailbox);
    if (report->outcome <= WF_MILTER_INBOX)
        g_string_append_printf(details, ", confidence=%.2f", report->confidence);
    if (report->removed)
        g_string_append_printf(details, ", forged=%u", report->removed);
    g_string_append_printf(details, ", ms=%.1f", seconds * 1000);
    g_autofree char *cause = report->error ? wf_error_text(report->error) : NULL;
    if (cause)
        g_string_append_printf(details, " (%s)", cause);
    wf_log("%s: outcome=%s%s", queue_id && *queue_id ? queue_id : "NOQUEUE",
           wf_milter_outcome_name(report->outcome), details->str);
}

static sfsistat on_end(SMFICTX *context)
{
    g_autoptr(GTimer) timer = g_timer_new();
    WfIncoming *incoming = incoming_of(context);
    Report report = {.removed = remove_forged(context, wf_incoming_forged(incoming))};
    wf_slow_callback_begin();
    judge(context, incoming, &report);
    wf_slow_callback_end();

    double seconds = g_timer_elapsed(timer, NULL);
    wf_metrics_count(filter.metrics, report.outcome, report.removed, seconds);
    log_report(context, wf_incoming_mailbox(incoming), &report, seconds);
    g_clear_error(&report.error);
    return forget_message(context);
}

gboolean wf_filter_register(const WfSettings *settings, const char *keys, WfMetrics *metrics,
                            GError **error)
{
    filter.settings = settings;
    filter.keys = g_strdup(keys);
    filter.metrics = metrics;

    struct smfiDesc description = {
        .xxfi_name = "whyfolder",
        .xxfi_version = SMFI_VERSION,
        .xxfi_flags = SMFIF_ADDHDRS | SMFIF_CHGHDRS,
        .xxfi_negotiate = on_negotiate,
        .xxfi_envfrom = on_sender,
        .xxfi_envrcpt = on_recipient,
        .xxfi_header = on_header,
        .xxfi_body = on_body,
        .xxfi_eom = on_end,
        .xxfi_abort = forget_message,
        .xxfi_close = forget_message,
    };
    smfi_setmaxdatasize(PACKET_MAX);
    return smfi_register(description) == MI_SUCCESS ||
           wf_fail(error, WF_ERROR_IO, "libmilter is not the version that this was built for");
}

void wf_filter_use_workers(WfWorkers *workers)
{
    filter.workers = workers;
}

void wf_filter_drain(void)
{
    gint64 deadline = g_get_monotonic_time() + DRAIN_WAIT;
    g_mutex_lock(&filter.lock);
    while (filter.under_way > 0 && g_cond_wait_until(&filter.all_done, &filter.lock, deadline))
        continue;
    g_mutex_unlock(&filter.lock);
}
