/* Tokens that nobody can guess. */
#pragma once

#include <glib.h>

/* A new string of 128 random bits, in hexadecimal. */
char *wf_secret_new(void);

/* Takes a time that says nothing of where they differ. NULL and "" match nothing. */
gboolean wf_secret_matches(const char *secret, const char *offered);
