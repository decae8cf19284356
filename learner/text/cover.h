/* Which of a message's features a term speaks of. */
#pragma once

#include "learner/text/features.h"
#include "learner/text/term.h"

/* A new array of places (guint) in `features`. `spans` are where the term matched the document. A
 * word is covered only if the message has it nowhere else, so that the phrase "kind regards" does
 * not take "kind" out of the rest of the text. */
GArray *wf_term_cover(const WfTerm *term, const GArray *spans, const WfDocument *document,
                      const GArray *features);
