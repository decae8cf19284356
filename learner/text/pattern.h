/* Regular expressions whose cost is bounded. Private to this folder. */
#pragma once

#include <glib.h>

/* What one term may spend on one message: a few tenths of a second, counted in steps so that it is
 * the same on every machine. Nearly every search takes under a thousandth of it. */
#define WF_PATTERN_EFFORT 100000000

/* It never changes, so threads may share it. */
typedef struct WfPattern WfPattern;

/* Perl's syntax, in valid UTF-8. Case is ignored, and ^ and $ match at each line. */
WfPattern *wf_pattern_new(const char *source, GError **error);
void wf_pattern_free(WfPattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfPattern, wf_pattern_free)

typedef void WfPatternFound(const char *start, gsize length, gpointer data);

/* Calls `found` for each match in valid UTF-8 `text`, and takes the cost from `effort`. If that
 * is negative afterwards, the search was cut short. A match of no length counts as its line.
 * Lookaheads that span the whole text, as in (?s)(?=.*one)(?=.*other), match at most once. */
void wf_pattern_search(const WfPattern *pattern, const char *text, gint64 *effort,
                       WfPatternFound *found, gpointer data);
