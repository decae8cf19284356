/* Drafting a rule from one message. */
#pragma once

#include "learner/digest.h"

/* A new term for mail like this message: its list, else its sender. NULL if it has neither. */
char *wf_rule_draft(const WfDigest *digest);
