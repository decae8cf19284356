/* The places where a user's Sieve script keeps some mail in the inbox on purpose. */
#pragma once

#include <glib.h>

typedef struct {
    char *test;       /* the innermost one, as the script has it, on one line */
    GPtrArray *rules; /* as from wf_sieve_rules(): NULL if our terms cannot express it */
} WfSieveKeep;

/* Appends a personal script that `script` includes, in the form that wf_sieve_keeps() looks for. */
void wf_sieve_append_included(GString *script, const char *name, const char *included);

/* A new array of WfSieveKeep: each block that says `keep`, or stops with the message still on its
 * way to the inbox, under some condition. So does one that includes a script which has not been
 * appended, since that script may do either.
 *
 * What applies to all remaining mail only spells out the default and does not count. The `else` of
 * `if not TEST` does count, because it applies to just the mail that passes TEST. A block that sets
 * a flag does not, since delivery sees that by itself. */
GArray *wf_sieve_keeps(const char *script, GError **error);
