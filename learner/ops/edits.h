/* Feedback as steps on a snapshot, so that several can make up one action. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/feedback.h"
#include "learner/impact.h"
#include "learner/rules.h"

/* The steps of wf_learn() and wf_rule_add(). `description` receives a new text for `history`. */
gboolean wf_learn_step(WfSnapshot *snapshot, const char *folder, const GPtrArray *digests,
                       const char *origin, WfLearned *learned, char **description, GError **error);
gboolean wf_rule_add_step(WfSnapshot *snapshot, const char *folder, char **terms,
                          const WfDigest *about, WfRuleReport *report, char **description,
                          GError **error);

/* Feedback on keywords or on rules, for a snapshot that is only tried. `about` may be NULL. So
 * may the report on keywords, which spares reading all the sorted mail for their records. */
gboolean wf_keywords_step(WfSnapshot *snapshot, const WfFeedback *feedback, WfKeywordReport *report,
                          GError **error);
gboolean wf_rules_step(WfSnapshot *snapshot, const WfFeedback *feedback, const WfDigest *about,
                       WfRuleReport *report, GError **error);
