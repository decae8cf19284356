/* What the user's keywords do to the model's prediction for one message. They stay outside the
 * learned weights, so learning neither wears them down nor makes up for them. */
#pragma once

#include "learner/core/user-rules.h"

/* A keyword that a message matches. */
typedef struct {
    const WfKeyword *keyword;
    GArray *spans;       /* WfSpan: where */
    GArray *features;    /* guint: the places of the features that it covers */
    double bonus;        /* its part of its folder's score; negative if it counts against */
    GArray *corrections; /* WfCorrection, for a constraint: it reaches the other folders too */
    double lift;         /* what the deciding keyword adds on top, to put its folder first */
} WfKeywordHit;

/* Its part of any folder's score. */
double wf_keyword_hit_bonus(const WfKeywordHit *hit, guint32 folder);

typedef struct {
    GArray *hits;       /* WfKeywordHit, those of ignored terms among them */
    guint32 overturned; /* the guess that the keywords displaced, else WF_NO_FOLDER */
    gboolean decisive;  /* a keyword of the strongest kind chose the guess */
} WfKeywordScores;

/* Matches the keywords. It reads no store, so any thread may call it. */
WfKeywordScores wf_keyword_scores_find(const WfUserRules *user_rules, const WfDocument *document,
                                       const GArray *features);
void wf_keyword_scores_clear(WfKeywordScores *keyword_scores);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfKeywordScores, wf_keyword_scores_clear)

/* Takes the ignored features out of a fresh prediction, which is then fit to learn from. */
void wf_keyword_scores_mask(const WfKeywordScores *keyword_scores, const WfModel *model,
                            WfPrediction *prediction);

/* Takes them out and applies the other keywords too. The prediction is then only for deciding. */
void wf_keyword_scores_apply(WfKeywordScores *keyword_scores, const WfModel *model,
                             WfPrediction *prediction);

/* A folder's score is the method's base, plus each feature's share, plus the bonus. */
double wf_keyword_scores_share(const WfKeywordScores *keyword_scores, const WfModel *model,
                               const WfPrediction *prediction, guint feature, guint32 folder);
double wf_keyword_scores_bonus(const WfKeywordScores *keyword_scores, guint32 folder);

/* Each keyword's record is updated as examples are learned, and limits how far it can raise the
 * confidence. Forgetting a record lets it be counted afresh. */
void wf_keyword_scores_grade(const WfKeywordScores *keyword_scores, WfTxn *txn, guint32 folder);
void wf_keyword_grade(WfTxn *txn, const WfKeyword *keyword, guint32 folder);
void wf_keyword_forget_record(WfTxn *txn, const WfKeyword *keyword);
