/* Drafting a rule from one message. */
#pragma once

#include "learner/digest.h"

/* A user's rule is obeyed even for urgent mail, so every rule for a folder that we draft or suggest
 * has this among its terms. */
#define WF_TERM_NOT_URGENT "not:is:urgent"

/* A new term for mail like this message: its list, else its sender. NULL if it has neither. */
char *wf_rule_draft_source(const WfDigest *digest);

/* The same, as one term that also leaves urgent mail out. */
char *wf_rule_draft(const WfDigest *digest);
