/* Deciding where one message goes: the user's word on it, else their first rule that matches, else
 * a habit, else the method as their keywords steer it. */
#pragma once

#include "learner/core/keyword-scores.h"
#include "learner/core/senders.h"

typedef enum {
    WF_CAUSE_NONE, /* there is no model */
    WF_CAUSE_USER, /* who put this very message there */
    WF_CAUSE_RULE, /* one of the user's own */
    WF_CAUSE_HABIT,
    WF_CAUSE_METHOD,
} WfCause;

/* Why a guess is not followed. */
typedef enum {
    WF_DOUBT_NONE,
    WF_DOUBT_TOO_LITTLE_MAIL,
    WF_DOUBT_UNSURE,
    WF_DOUBT_HELD,         /* the folder is no target */
    WF_DOUBT_TAKEN_BACK,   /* the user wants such mail in the inbox (method/block.h) */
    WF_DOUBT_DMARC,        /* it may not be from whom it says */
    WF_DOUBT_SPAM,         /* a spam filter marked it */
    WF_DOUBT_LOOK_ALIKE,   /* a stranger imitates a known sender */
    WF_DOUBT_UNTRIED_RULE, /* a rule's regular expression took too long, so the rule may hold */
    WF_DOUBT_UNSEEN_PART, /* a rule's "not:" holds, unless a part that was not seen has the thing */
    WF_DOUBT_URGENT,      /* nothing else would keep it in the inbox */
} WfDoubt;

/* The facts behind the doubts from WF_DOUBT_DMARC on, which caution.h raises. */
typedef struct {
    guint32 folder; /* that the message would have had */
    WfLookAlike look_alike;
    guint untried_rule;   /* its number, from 1; 0 if every rule could be tried */
    guint unsettled_rule; /* likewise, of the first rule that turns on a part that was not seen */
    const char *unready_concept; /* one that this rule names and that is not trusted, or NULL */
    const char *urgent_kind; /* "a one-time code"; NULL if the user's own group makes it urgent */
    WfSpan urgent_phrase;    /* with an `urgent_kind` */
} WfCaution;

typedef struct {
    WfDocument *document;
    GArray *features;         /* WfFeature */
    WfPrediction *prediction; /* with the keywords applied */
    WfKeywordScores keyword_scores;

    WfCause cause;
    guint32 guess; /* WF_NO_FOLDER with no cause */
    double confidence;
    const WfRule *rule; /* with WF_CAUSE_RULE */
    guint rule_number;  /* likewise; from 1 */
    WfDoubt doubt;
    WfHold hold;               /* with WF_DOUBT_HELD */
    WfFilingKeyKind such_mail; /* with WF_DOUBT_TAKEN_BACK */
    WfCaution caution;
} WfDecision;

typedef enum {
    WF_DECIDE_AS_KNOWN = 0,
    WF_DECIDE_AS_NEW = 1 << 0,    /* as if the user had said nothing of this very message */
    WF_DECIDE_ONCE_READ = 1 << 1, /* with either: its owner has seen it, so it is not urgent */
} WfDecideMode;

/* A message to decide on, with its pictures described if the mailbox has a concept to look for.
 * That may renew the snapshot, which must therefore be for reading, and unchanged. */
WfDigest *wf_decision_read(WfSnapshot *snapshot, GBytes *message, GError **error);

/* The decision points into both the snapshot and the digest. */
WfDecision *wf_decide(WfSnapshot *snapshot, const WfDigest *digest, WfDecideMode mode);
void wf_decision_free(WfDecision *decision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDecision, wf_decision_free)

/* A new list of the names of the best folders that still exist, best first. The inbox may be one.
 */
#define WF_CHOICES 3
GStrv wf_decision_choices(const WfSnapshot *snapshot, const WfDecision *decision);

/* What a feature adds to a folder's score, after the user's keywords. The score is exactly
 * wf_model_base(), these shares and wf_keyword_scores_bonus() together. */
static inline double wf_decision_share(const WfModel *model, const WfDecision *decision,
                                       guint feature, guint32 folder)
{
    return wf_keyword_scores_share(&decision->keyword_scores, model, decision->prediction, feature,
                                   folder);
}

/* Where the message goes: WF_INBOX_ID unless the guess is beyond doubt. */
static inline guint32 wf_decision_folder(const WfDecision *decision)
{
    return decision->doubt == WF_DOUBT_NONE ? decision->guess : WF_INBOX_ID;
}
