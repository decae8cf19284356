/* A verdict, and the longer explanation of it. */
#pragma once

#include "learner/explanation.h"
#include "tools/report/report.h"

json_t *wf_report_verdict(const WfVerdict *verdict);

/* It lacks the fixes, which are command lines and depend on how the program was called. */
json_t *wf_report_explanation(const WfExplanation *explanation, WfStyle style);

/* New sentences: what a rule asks for, and how often it has been right. */
/* Where two folders are compared by keywords: of all that tells them apart, the share that speaks
 * for the guess, from 0 to 1. Otherwise negative. The second gives a new sentence on it, or NULL.
 */
double wf_explanation_balance(const WfExplanation *explanation);
char *wf_balance_text(const WfExplanation *explanation);

char *wf_shown_rule_text(const WfRuleShown *rule);
char *wf_shown_rule_record_text(const WfRuleShown *rule);

/* A new sentence on what the two messages share; NULL if there is nothing to name. */
char *wf_similar_text(const WfSimilar *similar);
