/* Telling a message's language by its function words. Private to this folder. */
#pragma once

#include "learner/base/vocabulary.h"
#include "learner/text/words.h"

/* The language that the words (WfWord) of a subject and a text are clearly in, or else `usual`. */
const WfVocabulary *wf_detect_language(const WfVocabulary *usual, const GArray *subject,
                                       const GArray *body);

/* The languages that a message may have passages in. `own`, in which it was read, is always among
 * them, and so is English, in which footers and buttons are often left. */
WfLanguageSet wf_detect_all_languages(const char *own, const GArray *subject, const GArray *body);

/* The set of just this language, by its full name; empty if we know no function words of it. */
WfLanguageSet wf_language_set_of(const char *name);

/* Whether a WfWord's `form` is that of a function word in any of the languages. */
gboolean wf_is_function_word(WfLanguageSet languages, guint64 form);
