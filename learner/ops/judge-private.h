/* For whoever lets one judge serve many mailboxes, and so must bound what it keeps of them. */
#pragma once

#include "learner/judge.h"

/* Drops what is large and quick to read again: the model's rows. */
void wf_judge_shrink(WfJudge *judge, const WfMailbox *mailbox);

/* Drops all that it keeps of the mailbox. */
void wf_judge_forget(WfJudge *judge, const WfMailbox *mailbox);
