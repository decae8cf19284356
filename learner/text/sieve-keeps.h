/* The places where a user's Sieve script keeps some mail in the inbox on purpose. */
#pragma once

#include <glib.h>

typedef struct {
    char *test;       /* the innermost one, as the script has it, on one line */
    GPtrArray *rules; /* as from wf_sieve_rules(): NULL if our terms cannot express it */
} WfSieveKeep;

/* A new array of WfSieveKeep: each block that says `keep`, or stops with the message still on its
 * way to the inbox, under some condition. What applies to all remaining mail only spells out the
 * default and does not count. Nor does a block that sets a flag, which delivery sees by itself. */
GArray *wf_sieve_keeps(const char *script, GError **error);
