/* Writing a value so that it can stand in a keyword or rule. */
#pragma once

#include <glib.h>

/* A new copy of valid UTF-8 `value` that can follow "field:" in a term and is not taken for
 * syntax. It is in quotes only if it must be. */
char *wf_term_quote(const char *value);
