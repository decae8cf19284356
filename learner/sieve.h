/* The syntax of a Sieve script (RFC 5228, section 8), with no knowledge of what its commands do. */
#pragma once

#include <glib.h>

/* Pigeonhole allows a script of 1 MiB, and blocks and tests that each lie 32 deep. */
#define WF_SIEVE_BYTES_MAX ((gsize)4 << 20)
#define WF_SIEVE_DEPTH_MAX 100

/* A command or a test: the two have the same form. */
typedef struct {
    char *name;       /* in lower case */
    GPtrArray *tags;  /* such as ":is", in lower case */
    GPtrArray *lists; /* a GStrv for each string or list of strings, in order */
    GPtrArray *tests; /* WfSieveNode */
    GPtrArray *block; /* WfSieveNode */
    gsize start, end; /* where it lies in the script, without its block */
    gsize block_end;  /* where its block ends; 0 if it has none */
} WfSieveNode;

/* A new array of WfSieveNode. A fault in the script is WF_ERROR_DATA. */
GPtrArray *wf_sieve_parse(const char *script, GError **error);

gboolean wf_sieve_has_tag(const WfSieveNode *node, const char *tag);

/* The list that lies `back` places before the last. Tags can have strings of their own, so only
 * counting from the end finds a fixed argument. Empty if there is no such list. */
const char *const *wf_sieve_list(const WfSieveNode *node, guint back);

/* Adds to `found` every command and test of this name, at any depth. */
void wf_sieve_find(const GPtrArray *nodes, const char *name, GPtrArray *found);
