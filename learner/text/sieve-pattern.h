/* From the key of a Sieve test to one of our regular expressions. */
#pragma once

#include "learner/sieve.h"

/* A new expression that matches our form of every text that `key` matches in `test`, or NULL if
 * there is none that asks for anything. Sieve compares the bytes of a header as they are, whereas
 * our form has single spaces, none at either end, and no invisible characters. `start` and `end`
 * are expressions for the two ends of what Sieve compares. `key` must be valid UTF-8. */
char *wf_sieve_pattern(const WfSieveNode *test, const char *key, const char *start,
                       const char *end);
