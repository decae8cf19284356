/* What a reason says of a message's documents: where a word was, and what could not be read. */
#pragma once

#include "learner/digest.h"

/* A new string such as ' in the attachment "bill.pdf"', or "" if `part` is NULL. */
char *wf_document_whereabouts(const WfDocumentPart *part);

/* Adds clauses such as 'mentions "tax" and "due" in the attachment "bill.pdf"', one for each place.
 * `documents` has the WfDocumentPart, or NULL, of each of the quoted `words`. */
void wf_add_mentions(GPtrArray *clauses, const GPtrArray *words, const GPtrArray *documents);

/* A new sentence on the documents that the message was judged without. NULL if there are none. */
char *wf_documents_omission(const WfDigest *digest);
