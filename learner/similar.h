/* "Did you mean": the name that a mistyped one was probably meant to be. */
#pragma once

#include <glib.h>

/* The nearest of the NULL-terminated `names`, or NULL if none is near. Case and accents are
 * ignored, and about one typing error in four letters is allowed, up to three in all. An exact
 * match wins; among equally near names, the first does. The strings need not be valid UTF-8. */
const char *wf_similar_name(const char *typed, const char *const *names);
