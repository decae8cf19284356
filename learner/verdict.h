/* Where a message belongs, and why. */
#pragma once

#include "learner/mailbox.h"
#include "learner/stamp.h"

typedef struct {
    WfStatus status;   /* FILE or SUGGEST with a folder, INBOX without */
    char *folder;      /* where it belongs, whether or not filing is on; NULL: the inbox */
    char *guess;       /* the best folder even when unsure; NULL with no model */
    GStrv choices;     /* the best three folders, or as many as there are; the guess first */
    double confidence; /* that the guess is right, from 0 to 1 */
    char *reason;      /* a sentence, and one on its pictures; it quotes no other message */
    GStrv concepts;    /* those that its pictures match, the surest first */
} WfVerdict;

void wf_verdict_free(WfVerdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfVerdict, wf_verdict_free)

/* The verdict in the form that the headers carry. The result points into both arguments. */
WfStamp wf_verdict_stamp(const WfVerdict *verdict, const WfMailbox *mailbox);
