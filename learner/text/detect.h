/* Telling a message's language by its function words. Private to this folder. */
#pragma once

#include "learner/base/vocabulary.h"
#include "learner/text/words.h"

/* The language that the words (WfWord) of a subject and a text are clearly in, or else `usual`. */
const WfVocabulary *wf_detect_language(const WfVocabulary *usual, const GArray *subject,
                                       const GArray *body);

/* Whether a WfWord's `form` is that of a function word in any language. */
gboolean wf_is_function_word(guint64 form);
