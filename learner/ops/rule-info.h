/* Rules as rules.h shows them. */
#pragma once

#include "learner/core/match-counts.h"
#include "learner/rules.h"

/* A new, empty array of WfRuleInfo. */
GArray *wf_rule_infos_new(void);

/* Appends one of the counted rules, under this number. Those before it may overrule it. */
void wf_rule_infos_add(GArray *infos, const WfSnapshot *snapshot, const WfMatchCounts *matches,
                       guint rule, guint number);

/* A new English clause for all of its terms. */
char *wf_rule_describe(const WfRule *rule);
