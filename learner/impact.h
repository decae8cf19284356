/* What a piece of feedback does to the message that it was given about, and what would do more. */
#pragma once

#include "learner/digest.h"
#include "learner/keywords.h"
#include "learner/verdict.h"

typedef enum {
    WF_FEEDBACK_LEARN,
    WF_FEEDBACK_KEYWORD,
    WF_FEEDBACK_RULE_ADD,
    WF_FEEDBACK_RULE_REMOVE,
    WF_FEEDBACK_FILING_ON,
} WfFeedbackKind;

/* The arguments of wf_learn(), wf_keywords_change(), wf_rule_add(), wf_rules_remove() or
 * wf_set_folder_filing(). */
typedef struct {
    WfFeedbackKind kind;
    WfKeywordAction action; /* for a keyword */
    char *folder;
    char **terms; /* or the rules to remove */
} WfFeedback;

/* Further feedback that has been tried on the message, and was enough. */
typedef struct {
    WfFeedback feedback;
    WfTrackRecord record; /* how its terms agree with the user's sorted mail */
} WfRemedy;

typedef struct {
    char *subject;
    /* For the message as if it arrived now, so that the user's word on that very one is no help. */
    WfVerdict *before, *after;

    char *folder;       /* that the feedback was about; NULL if it has no such aim */
    gboolean away;      /* the aim is to keep the message out of that folder */
    gboolean enough;    /* the aim is met, or there is none */
    gboolean unmatched; /* the keywords or the rule do not match the message at all */
    GArray *remedies;   /* WfRemedy, the mildest first; empty if it is enough or nothing is */
} WfImpact;

/* Tries the feedback, and changes nothing. Call it before making the change. */
WfImpact *wf_impact(WfMailbox *mailbox, const WfFeedback *feedback, WfDigest *message,
                    GError **error);
void wf_impact_free(WfImpact *impact);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfImpact, wf_impact_free)
