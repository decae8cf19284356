/* Cutting a message into the pieces that are highlighted and those between. */
#pragma once

#include "learner/explanation.h"
#include "learner/store/store.h"
#include "learner/text/document.h"

typedef struct {
    WfSpan span;
    WfTone tone;
} WfHighlight;

/* Appends a WfHighlight for each WfSpan, or for each word of the subject and text that gives the
 * feature with this key, whichever of the two kinds of word it is. */
void wf_mark_spans(GArray *marks, const GArray *spans, WfTone tone);
void wf_mark_word(GArray *marks, const WfDocument *document, guint64 key, WfTone tone);

/* Marks outside the sender's address, the subject and the text are passed over. */
WfMarked *wf_marked_new(WfTxn *txn, const WfDigest *digest, const GArray *marks);
void wf_marked_free(WfMarked *marked);
