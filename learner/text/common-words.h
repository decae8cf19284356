/* Words that may count in a score but that tell a reader nothing, such as "go" and "click". */
#pragma once

#include "learner/text/words.h"

/* Whether the word, as wf_fold_case() leaves it, is an everyday word of one of the languages.
 * Function words are not among them: they are a language's stop words. */
gboolean wf_is_everyday_word(WfLanguageSet languages, const char *folded);
