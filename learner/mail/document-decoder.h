/* The client of whyfolder-decoder for documents. */
#pragma once

#include "learner/base/allowance.h"
#include "learner/digest.h"

/* Whether this build reads the kind, and the decoder is installed. */
gboolean wf_document_decoder_reads(WfDocumentKind kind);

/* Safe in any thread. Gives up when the allowance is spent. If the document was read, `content`
 * receives at most `length_max` bytes, as formats/formats.h describes them. They are no more to be
 * trusted than the message. */
WfDocumentOutcome wf_document_decode(WfDocumentKind kind, GBytes *document, gsize length_max,
                                     WfAllowance *allowance, GBytes **content);
