/* What came of reading one of a message's documents, in words. */
#pragma once

#include "learner/digest.h"

/* A new sentence, such as 'The attachment "bill.pdf" could not be read, because it is damaged.' */
char *wf_document_part_describe(const WfDocumentPart *part);
