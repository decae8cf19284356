/* "Did you mean": the name that a mistyped one was probably meant to be. */
#pragma once

#include <glib.h>

/* The nearest of the NULL-terminated `names`, or NULL if none is near. Case and accents count for
 * nothing, and about one slip in four letters is forgiven, three at most. A name that is spelled
 * exactly so wins, and otherwise the first of equals. Neither need be valid UTF-8. */
const char *wf_similar_name(const char *typed, const char *const *names);
