/* Judging a message. Every program gets its verdicts here, so they all agree. */
#pragma once

#include "learner/digest.h"
#include "learner/verdict.h"

/* What is worth keeping from one message to the next, such as stemmers and each mailbox's compiled
 * rules. A judge serves one thread at a time, and holds no transaction between calls. A program
 * that judges for many mailboxes gets its judge from open-stores.h, which bounds what it keeps. */
typedef struct WfJudge WfJudge;

WfJudge *wf_judge_new(void);
void wf_judge_free(WfJudge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfJudge, wf_judge_free)

/* Reads a message as judging it would: its pictures are examined if a concept could match them.
 * This is for a message that is to be stored, or tried against a change. Threads may call it at the
 * same time. It can take seconds, so no transaction should be open. */
WfDigest *wf_judge_digest(WfMailbox *mailbox, GBytes *message, GError **error);

/* Judges by the store as it is now. Never writes, and never waits for a writer. */
WfVerdict *wf_judge_message(WfJudge *judge, WfMailbox *mailbox, GBytes *message, GError **error);
