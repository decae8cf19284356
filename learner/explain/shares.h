/* A folder's score, split into shares that a reader would each see as one thing, such as a word. */
#pragma once

#include "learner/core/decision.h"

/* A clue is shown only if it counts at least this fraction as much as the strongest. */
#define WF_CLUE_LEAST_SHARE 0.15

typedef struct {
    const WfFeature *feature; /* NULL for a keyword's bonus */
    const WfKeywordHit *hit;  /* NULL for a feature */
    double share;
    double rarity;        /* of a feature; 0 if the user has it ignored */
    gboolean passed_over; /* it says little, and is not to be named since a telling one can be */
} WfShare;

/* A new array of WfShare, largest first, which point into the decision. A word is there once, with
 * what it adds in the subject and in the text together. Unless `against` is WF_NO_FOLDER, what each
 * adds to that folder is taken off. */
GArray *wf_shares_of(const WfModel *model, const WfDecision *decision, guint32 folder,
                     guint32 against);

/* Whether it is a common word or a bare number, which a reader would call an arbitrary reason.
 * `languages` are those of wf_document_languages(). */
gboolean wf_feature_says_little(const WfFeature *feature, const WfDocument *document,
                                WfLanguageSet languages);

static inline gboolean wf_share_is_word(const WfShare *share)
{
    return share->feature && wf_feature_kind(share->feature->key) == WF_FEATURE_WORD;
}
