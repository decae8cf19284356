/* Tells which parts of a message are documents, without parsing them. */
#pragma once

#include "learner/digest.h"
#include "learner/mail/gmime.h"
#include "learner/mail/header.h"

/* Goes by the part's first bytes, then its type, then its name, which may be NULL, since many
 * programs label every attachment application/octet-stream. */
gboolean wf_document_kind_find(GMimeContentType *type, const char *name, WfByteRange content,
                               GMimeContentEncoding encoding, WfDocumentKind *kind);

/* Whether "%PDF-" is among the first 1,024 bytes, which is where viewers look for it. */
gboolean wf_has_pdf_header(WfByteRange file);
