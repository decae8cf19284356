/* Which stored messages an import should read again, because the decoder failed them. */
#include "learner/message.h"

#include "learner/mail/document-decoder.h"

static WfDocumentPart *part_at(const WfDigest *digest, guint index)
{
    return &g_array_index(digest->documents, WfDocumentPart, index);
}

static gboolean may_pass(WfDocumentOutcome outcome)
{
    return outcome == WF_DOCUMENT_FAILED || outcome == WF_DOCUMENT_NO_DECODER;
}

gboolean wf_digest_has_failed_document(const WfDigest *digest)
{
    for (guint i = 0; i < digest->documents->len; i++)
        if (part_at(digest, i)->outcome == WF_DOCUMENT_FAILED ||
            part_at(digest, i)->outcome == WF_DOCUMENT_GIVEN_UP)
            return TRUE;
    return FALSE;
}

gboolean wf_digest_awaits_decoder(const WfDigest *digest)
{
    for (guint i = 0; i < digest->documents->len; i++)
        if (may_pass(part_at(digest, i)->outcome))
            return TRUE;
    return FALSE;
}

gboolean wf_digest_is_worth_retrying(const WfDigest *digest)
{
    for (guint i = 0; i < digest->documents->len; i++)
        if (may_pass(part_at(digest, i)->outcome) &&
            wf_document_decoder_reads(part_at(digest, i)->kind))
            return TRUE;
    return FALSE;
}

void wf_digest_give_up_failures(WfDigest *digest, const WfDigest *earlier)
{
    for (guint i = 0; i < MIN(digest->documents->len, earlier->documents->len); i++)
        if (part_at(digest, i)->outcome == WF_DOCUMENT_FAILED &&
            part_at(earlier, i)->outcome >= WF_DOCUMENT_FAILED)
            part_at(digest, i)->outcome = WF_DOCUMENT_GIVEN_UP;
}
