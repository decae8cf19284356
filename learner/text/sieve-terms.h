/* From the tests of a Sieve script to our terms. */
#pragma once

#include "learner/sieve.h"

/* More than this many rules for one test are of no use to a person. */
#define WF_SIEVE_RULES_MAX 500

/* A new array of rules, each a GStrv of terms, that between them match the mail that passes all of
 * `tests`, which are WfSieveNode. They may match more, since a test that terms cannot express is
 * left out. The array is empty if no mail can pass, and NULL if nothing is left of the tests. */
GPtrArray *wf_sieve_rules(const GPtrArray *tests);
