/* Looking for words in kept messages, whatever their case and accents. */
#pragma once

#include "learner/digest.h"

#define WF_SEARCH_BYTES_MAX 1000

typedef struct WfSearch WfSearch;

/* `words` is any bytes; too many, or not UTF-8, is WF_ERROR_USAGE. No words find everything. */
WfSearch *wf_search_new(const char *words, GError **error);
void wf_search_free(WfSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSearch, wf_search_free)

/* Whether each word is somewhere in the sender, list, subject or text, if only within a word. Words
 * between quotation marks must follow each other. One thread at a time. */
gboolean wf_search_finds(WfSearch *search, const WfDigest *digest);
