/* From a message to its scores. Deciding and training both go through here, so that a message is
 * learned exactly as it would have been judged. */
#pragma once

#include "learner/core/keyword-scores.h"

/* All that scoring needs of one message. */
typedef struct {
    GArray *features; /* WfFeature */
    WfFilingKeys filing_keys;
    WfTraits traits;
    WfKeywordScores keyword_scores;
    gboolean lists_words; /* see WfLessonHead */
} WfScoringInput;

WfTraits wf_traits_of(const WfDigest *digest);

/* It reads no store, so any thread may call it. The result points into the document's digest. */
WfScoringInput wf_scoring_input(const WfUserRules *user_rules, const WfDocument *document);
void wf_scoring_input_clear(WfScoringInput *input);

typedef enum {
    WF_SCORE_TO_DECIDE, /* with all of the user's keywords */
    WF_SCORE_TO_LEARN,  /* only without the ignored terms, so that no weight makes up for a keyword
                         */
} WfScorePurpose;

/* The prediction points into `input`. */
WfPrediction *wf_score(WfSnapshot *snapshot, WfScoringInput *input, WfScorePurpose purpose);
