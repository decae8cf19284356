/* What the user's keywords do to the model's opinion of one message. They stay outside the learned
 * weights, so learning neither wears them down nor makes up for them. */
#pragma once

#include "learner/core/user-rules.h"

/* A keyword that a message matches. */
typedef struct {
    const WfKeyword *keyword;
    GArray *spans;       /* WfSpan: where */
    GArray *features;    /* guint: the places of the features that it covers */
    double bonus;        /* its part of its folder's score; negative if it counts against */
    GArray *corrections; /* WfCorrection, for a constraint: it reaches the other folders too */
} WfKeywordHit;

/* Its part of any folder's score. */
double wf_keyword_hit_bonus(const WfKeywordHit *hit, guint32 folder);

typedef struct {
    GArray *hits;       /* WfKeywordHit, those of ignored terms among them */
    guint32 overturned; /* the guess that the keywords displaced, else WF_NO_FOLDER */
} WfSteering;

/* Matches the keywords. It reads no store, so any thread may call it. */
WfSteering wf_steering_find(const WfAdvice *advice, const WfDocument *document,
                            const GArray *features);
void wf_steering_clear(WfSteering *steering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfSteering, wf_steering_clear)

/* Takes the ignored features out of a fresh opinion, which is then fit to learn from. */
void wf_steering_mask(const WfSteering *steering, const WfModel *model, WfOpinion *opinion);

/* Takes them out and applies the other keywords too. The opinion is then only for deciding. */
void wf_steering_apply(WfSteering *steering, const WfModel *model, WfOpinion *opinion);

/* A folder's score is the method's base, plus each feature's share, plus the bonus. */
double wf_steering_share(const WfSteering *steering, const WfModel *model, const WfOpinion *opinion,
                         guint feature, guint32 folder);
double wf_steering_bonus(const WfSteering *steering, guint32 folder);

/* Keywords earn their say in the confidence, so each one's record is kept as examples are learned.
 * Forgetting a record lets it be counted afresh. */
void wf_steering_grade(const WfSteering *steering, WfTxn *txn, guint32 folder);
void wf_keyword_grade(WfTxn *txn, const WfKeyword *keyword, guint32 folder);
void wf_keyword_forget_record(WfTxn *txn, const WfKeyword *keyword);
