/* Why a message goes where it does, as data. reason.c picks the facts out of the decision, and
 * wording.c alone turns them into a sentence. A new kind of reason needs a case in each. */
#pragma once

#include "learner/explain/user-matches.h"

typedef enum {
    WF_REASON_DMARC,
    WF_REASON_SPAM,
    WF_REASON_LOOK_ALIKE,
    WF_REASON_UNTRIED_RULE,
    WF_REASON_UNSEEN_PART,
    WF_REASON_URGENT,
    WF_REASON_USER_RULE,
    WF_REASON_KEYWORDS,
    WF_REASON_TOO_LITTLE_MAIL,
    WF_REASON_HELD,
    WF_REASON_TAKEN_BACK,
    WF_REASON_SAID,  /* the user said where this very message belongs */
    WF_REASON_MOVED, /* or moved it there */
    WF_REASON_FOUND, /* or it was found away from where it was delivered */
    WF_REASON_LIST_MOVED,
    WF_REASON_SENDER_MOVED,
    WF_REASON_LIST_KEPT,
    WF_REASON_THREAD,
    WF_REASON_LEARNED_RULE,
    WF_REASON_NO_LEARNED_RULE,
    WF_REASON_NOTHING_ALIKE,
    WF_REASON_OUTWEIGHED, /* all that speaks for the guess is a keyword of another folder */
    WF_REASON_USUAL_SENDER,
    WF_REASON_GUESSED_MAIL, /* the folder's examples are partly guesses from keywords */
    WF_REASON_CLUES,
} WfReasonKind;

/* It borrows from the snapshot and the decision. Members that its kind does not use are zero. */
typedef struct {
    WfReasonKind kind;
    const char *folder; /* the guess; NULL with no model */
    gboolean inbox;     /* the guess is the inbox */
    WfDoubt doubt;
    WfHold hold;
    const WfDigest *digest;
    const char *sender, *list;
    WfFilingKeyKind such_mail; /* what the user took back */
    guint rule_number;
    WfFindings *found;   /* by the user's rule, or by the keywords for the guess */
    WfFindings *against; /* by the keywords against `displaced` */
    const char *displaced;
    const char *outweighed; /* a folder whose keyword matched, but was not enough */
    GPtrArray *clues;       /* WfFeature: what counted most of all that was learned */
    const WfRipperRule *learned_rule;
    guint examples;
    const WfCaution *caution;
} WfReason;

WfReason wf_reason_find(const WfSnapshot *snapshot, const WfDecision *decision);
void wf_reason_clear(WfReason *reason);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfReason, wf_reason_clear)

/* The reason as a new sentence. It quotes this message as the message spells it, and no other. */
char *wf_reason_text(const WfReason *reason);

/* Finds the reason and words it, and adds a sentence on any document that could not be read. */
char *wf_reason(const WfSnapshot *snapshot, const WfDecision *decision);
