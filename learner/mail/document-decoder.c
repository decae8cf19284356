#include "learner/mail/document-decoder.h"

#include "learner/helper.h"

#include <unistd.h>

/* The request for each kind that the decoder was built to read, and 0 for any other. */
static const WfHelperRequest requests[WF_DOCUMENT_KINDS + 1] = {
#ifdef WF_WITH_ICAL
    [WF_DOCUMENT_CALENDAR] = WF_REQUEST_CALENDAR,
#endif
#ifdef WF_WITH_CRYPTO
    [WF_DOCUMENT_SIGNED] = WF_REQUEST_SIGNED,
#endif
#ifdef WF_WITH_YTNEF
    [WF_DOCUMENT_TNEF] = WF_REQUEST_TNEF,
#endif
#ifdef WF_WITH_POPPLER
    [WF_DOCUMENT_PDF] = WF_REQUEST_PDF,
#endif
    [WF_DOCUMENT_KINDS] = 0,
};

/* Starting a decoder takes longer than reading most documents, so a process keeps one. It ends by
 * itself when its client does. Programs read mail in worker processes of one thread each, so there
 * is no need for more. */
static GMutex lock;
static WfProcess decoder;
static pid_t owner; /* a child of that process has a copy of `decoder`, which it cannot use */

gboolean wf_document_decoder_reads(WfDocumentKind kind)
{
    g_autofree char *program = wf_helper_path(WF_DECODER_PROGRAM);
    return requests[kind] && g_file_test(program, G_FILE_TEST_IS_EXECUTABLE);
}

static WfDocumentOutcome outcome_of(guint32 reply)
{
    switch (reply) {
    case WF_REPLY_DONE:
        return WF_DOCUMENT_READ;
    case WF_REPLY_ENCRYPTED:
        return WF_DOCUMENT_ENCRYPTED;
    case WF_REPLY_CORRUPT:
        return WF_DOCUMENT_DAMAGED;
    case WF_REPLY_NO_SANDBOX:
        return WF_DOCUMENT_NO_DECODER;
    default:
        return WF_DOCUMENT_FAILED;
    }
}

WfDocumentOutcome wf_document_decode(WfDocumentKind kind, GBytes *document, gsize length_max,
                                     WfAllowance *allowance, GBytes **content)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (owner != getpid())
        decoder = (WfProcess){0};
    owner = getpid();
    if (wf_allowance_is_spent(allowance))
        return WF_DOCUMENT_FAILED;
    g_autofree char *program = wf_helper_path(WF_DECODER_PROGRAM);
    if (!requests[kind] || !wf_process_start(&decoder, program, NULL))
        return WF_DOCUMENT_NO_DECODER;

    guint32 reply = WF_REPLIES;
    g_autoptr(GBytes) answer =
        wf_allowance_request(allowance, &decoder, requests[kind], document, NULL)
            ? wf_frame_receive(decoder.socket, &reply, length_max, allowance->deadline, NULL)
            : NULL;
    WfDocumentOutcome outcome = outcome_of(reply);
    /* A parser that has choked on one sender's document is not trusted with the next one's. */
    if (outcome == WF_DOCUMENT_READ)
        *content = g_steal_pointer(&answer);
    else if (outcome != WF_DOCUMENT_ENCRYPTED)
        wf_process_stop(&decoder);
    return outcome;
}
