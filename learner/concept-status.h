/* How a mailbox's image concepts stand. */
#pragma once

#include "learner/concept-types.h"
#include "learner/mailbox.h"

/* Only so many of the latest steps are judged. */
#define WF_STEPS_JUDGED_MAX 50

/* What its teacher should do next. */
typedef enum {
    WF_ADVICE_NONE,     /* it was not worked out, or the readiness says it all */
    WF_ADVICE_MORE_YES, /* it would miss too many, or has too few of these to tell */
    WF_ADVICE_MORE_NO,  /* it would match too many wrongly, or has too few of these to tell */
    WF_ADVICE_ENOUGH,
    WF_ADVICE_MORE_POOL, /* it matches only near copies, and its forecast cannot be trusted */
} WfConceptAdvice;

/* The concept as it was after one step. Every step is judged on the same pictures, the examples as
 * they are now, each without having been given: so the steps can be compared. */
typedef struct {
    guint number;
    guint yes, no;  /* the examples that it had */
    guint right;    /* of today's examples, those that it puts on the right side */
    double quality; /* how often a yes outscores a no: 1 is perfect, and a half is chance */
} WfTeachingStep;

typedef struct {
    char *name;
    guint yes, no;
    guint last_step;
    WfScorer scorer;
    guint strictness;
    WfReadiness readiness; /* only a concept that is ready matches any mail */

    /* Only from wf_concept_status() with some steps to judge, and empty without both sides. */
    GArray *steps;       /* WfTeachingStep, the earliest first; else NULL */
    guint best_step;     /* the latest that is as good as any, or 0 */
    WfForecast forecast; /* for the pool, or a sample of a large one, at its strictness */
    WfConceptAdvice advice;
} WfConceptStatus;

void wf_concept_status_free(WfConceptStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfConceptStatus, wf_concept_status_free)

/* A new array of WfConceptStatus, in order of name. */
GPtrArray *wf_concept_list(WfMailbox *mailbox, GError **error);

/* Judges at most the last `steps` steps. */
WfConceptStatus *wf_concept_status(WfMailbox *mailbox, const char *name, guint steps,
                                   GError **error);
