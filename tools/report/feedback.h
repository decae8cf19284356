/* What the user has taught: messages, keywords and rules. */
#pragma once

#include "learner/feedback.h"
#include "learner/keywords.h"
#include "learner/rules.h"
#include "tools/report/report.h"

/* A new question for a new folder that nearly has the name `near`. With `dry_run` it does not
 * exist yet. */
char *wf_near_text(const char *folder, const char *near, gboolean dry_run);

json_t *wf_report_learned(const WfLearned *learned);

/* The first says what was learned, and the second what stands in the way of filing there. */
void wf_learned_remarks(WfRemarks *remarks, const WfLearned *learned);
void wf_learned_folder_remarks(WfRemarks *remarks, const WfLearned *learned);

/* A new sentence on how a keyword or rule for `folder`, which may be NULL, agrees with the mail. */
char *wf_track_record_text(const WfTrackRecord *record, const char *folder);

/* A new copy of a term as it stands in a sentence: in single quotes, unless it has double ones. */
char *wf_term_in_quotes(const char *term);

json_t *wf_report_keyword(const WfKeywordInfo *keyword);
char *wf_keyword_text(const WfKeywordInfo *keyword);
void wf_keyword_remarks(WfRemarks *remarks, const WfKeywordInfo *keyword);

/* On a change to the keywords of `folder` as a whole. */
void wf_keyword_change_remarks(WfRemarks *remarks, const WfKeywordReport *report,
                               const char *folder);

json_t *wf_report_telling_word(const WfTellingWord *word);

json_t *wf_report_rule(const WfRuleInfo *rule);
char *wf_rule_text(const WfRuleInfo *rule);
void wf_rule_remarks(WfRemarks *remarks, const WfRuleInfo *rule);
void wf_rule_change_remarks(WfRemarks *remarks, const WfRuleReport *report);
