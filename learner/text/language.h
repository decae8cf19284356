/* What the splitter and terms ask of a WfLanguage. Private to this folder. */
#pragma once

#include "learner/text/words.h"

/* Fills in `stem`, `form` and `stop` for the `word->length` bytes at `spelling`. `key` picks a
 * place in the cache, and may be any hash of those bytes whose top bits are well mixed. */
void wf_language_look_up(WfLanguage *language, const char *spelling, guint64 key, WfWord *word);

/* The language that a message is clearly in, given the words (WfWord) of its subject and text. That
 * is `language` itself, or one that it owns. The language "none" is never left. */
WfLanguage *wf_language_of_message(WfLanguage *language, const GArray *subject, const GArray *body);

/* Like the `form` of this word of `text`, but without accents. Names are compared in this way and
 * not by their stems, since Mr Roberts is not Robert. */
guint64 wf_hash_unaccented(const char *text, const WfWord *word);

/* Whether this word of `text`, or another with the same stem, may be a stop word. "Beings" is none,
 * but it has the stem of "be". */
gboolean wf_language_may_stop(WfLanguage *language, const char *text, const WfWord *word);
