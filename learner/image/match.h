/* Matching a message's described pictures against the mailbox's concepts. */
#pragma once

#include "learner/store/store.h"
#include "learner/text/document.h"

/* Whether any concept could match. If not, a message's pictures need not even be read. */
gboolean wf_concepts_are_in_force(WfTxn *txn);

/* The concepts that are in force, in memory. It outlasts the transaction and never changes, so
 * threads may share it. */
typedef struct WfImageMatcher WfImageMatcher;
WfImageMatcher *wf_image_matcher_new(WfTxn *txn);
void wf_image_matcher_free(WfImageMatcher *matcher);

/* Fills in what the document says of its pictures. */
void wf_image_matcher_apply(const WfImageMatcher *matcher, WfDocument *document);

/* A new list of the concepts that the document's pictures match, each once, the surest first. */
GStrv wf_image_matches_concepts(const WfDocument *document);
