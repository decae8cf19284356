/* Words that may count in a score but that tell a reader nothing, such as "go" and "click". */
#pragma once

#include <glib.h>

/* Whether the word, as wf_fold_case() leaves it, is an everyday word of one of the languages that
 * we have a list for. Function words are not among them: they are a language's stop words. */
gboolean wf_is_everyday_word(const char *folded);
