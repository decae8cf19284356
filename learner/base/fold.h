/* Making spellings of the same text equal. All text is valid UTF-8. */
#pragma once

#include <glib.h>

/* Some editors put this before a UTF-8 file's first character. */
#define WF_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Soft hyphens, joiners, direction marks and the like: a reader does not see them. */
gboolean wf_char_is_invisible(gunichar c);

gboolean wf_char_is_apostrophe(gunichar c);

/* A copy in NFKC, without case or invisible characters. `length` is in bytes, or -1. */
char *wf_fold_case(const char *text, gssize length);

/* A copy of folded text without accents. Marks that make another letter, as in the scripts of
 * India, stay. */
char *wf_fold_accents(const char *folded);

/* A copy in NFC without invisible characters, and with a plain space for each control character
 * and other kind of space. */
char *wf_fold_line(const char *text);

/* Leaves one space between the words of a line and none around them. Returns `line`. */
char *wf_squeeze_spaces(char *line);

/* A copy by which to compare names: without case, and with even spacing. */
char *wf_fold_name(const char *name);
