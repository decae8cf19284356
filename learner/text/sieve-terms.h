/* From the tests of a Sieve script to our terms. */
#pragma once

#include "learner/sieve.h"

/* More than this many rules for one test are of no use to a person. */
#define WF_SIEVE_RULES_MAX 500

typedef struct {
    const WfSieveNode *test;
    gboolean fails; /* the condition is that the test fails, as it is for an `else` */
} WfSieveCondition;

/* A new array of rules, each a GStrv of terms, that between them match the mail that meets all of
 * `conditions`, which are WfSieveCondition. They may match more, since what terms cannot express is
 * left out. The array is empty if no mail can meet them, and NULL if nothing is left of them. */
GPtrArray *wf_sieve_rules(const GArray *conditions);
