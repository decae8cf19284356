/* Rules as rules.h shows them. */
#pragma once

#include "learner/core/match-counts.h"
#include "learner/rules.h"

/* A new, empty array of WfRuleInfo. */
GArray *wf_rule_infos_new(void);

/* Appends one of the counted rules, under this number. Those before it may overrule it. */
void wf_rule_infos_add(GArray *infos, const WfSnapshot *snapshot, const WfMatchCounts *matches,
                       guint rule, guint number);

#define WF_RULE_ID_LETTER 'r'

/* A new string such as "r3fa9c21e". It is made from the rule's terms, which no other rule has, so
 * it outlasts a change of order or of folder, and a dump and restore. */
char *wf_rule_id(const WfRule *rule);
