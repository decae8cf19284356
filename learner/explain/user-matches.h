/* What the user's own rule or keywords found in a message. */
#pragma once

#include "learner/core/decision.h"

typedef struct {
    /* Strings, as the message spells them. The subject counts as part of the body. */
    GPtrArray *by_field[WF_FIELD_IMAGE + 1];
    /* For each string of the body, the WfDocumentPart that it is in, or NULL. */
    GPtrArray *documents;
    /* The WfTerm that have nothing to quote: what a message lacks, or what a picture shows. */
    GPtrArray *unquoted;
    guint terms;         /* how many terms or keywords these findings come from */
    gboolean incomplete; /* the rule has more terms than one sentence can hold */
} WfFindings;

void wf_findings_free(WfFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfFindings, wf_findings_free)

/* What the rule that fired found. */
WfFindings *wf_findings_of_rule(const WfDecision *decision);

/* What the keywords for the guess found or, with a negative `sign`, those that weakened the folder
 * which the guess displaced. NULL if there is nothing to quote. */
WfFindings *wf_findings_of_keywords(const WfDecision *decision, int sign);

/* Removes from these WfFeature what the keywords for the guess have said already. */
void wf_drop_matched_clues(const WfDecision *decision, GPtrArray *clues);
