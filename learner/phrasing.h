/* Small pieces of English that the library and the programs share. */
#pragma once

#include <glib.h>

/* "s" unless `count` is 1. */
const char *wf_plural(guint64 count);

/* A folder's name as it stands within a sentence: "the inbox" for INBOX and for NULL. */
const char *wf_place(const char *folder);

/* A new string of these strings: "a", "a and b", "a, b and c". */
char *wf_join_with_and(const GPtrArray *parts);
