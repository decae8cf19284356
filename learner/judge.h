/* Judging a message. Every program gets its verdicts here, so they all agree. */
#pragma once

#include "learner/verdict.h"

/* What is worth keeping from one message to the next, such as stemmers and each mailbox's compiled
 * rules. A judge serves one thread at a time, and holds no transaction between calls. A program
 * that judges for many mailboxes gets its judge from open-stores.h, which bounds what it keeps. */
typedef struct WfJudge WfJudge;

WfJudge *wf_judge_new(void);
void wf_judge_free(WfJudge *judge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfJudge, wf_judge_free)

/* Judges by the store as it is now. Never writes, and never waits for a writer. */
WfVerdict *wf_judge_message(WfJudge *judge, WfMailbox *mailbox, GBytes *message, GError **error);

/* The same for a message that its owner has read, which is therefore no longer urgent. */
WfVerdict *wf_judge_read_message(WfJudge *judge, WfMailbox *mailbox, GBytes *message,
                                 GError **error);
