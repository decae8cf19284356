/* For whoever stores the mail that a judge has judged, or lets one judge serve many mailboxes and
 * so must bound what it keeps of them. */
#pragma once

#include "learner/judge.h"

/* Judges a message, and unless that fails, replaces `*digest` with the one that was judged. With
 * `once_read` its owner has read it, so it is no longer urgent. */
WfVerdict *wf_judge_keeping_digest(WfJudge *judge, WfMailbox *mailbox, GBytes *message,
                                   gboolean once_read, WfDigest **digest, GError **error);

/* Drops what is large and quick to read again: the model's rows. */
void wf_judge_shrink(WfJudge *judge, const WfMailbox *mailbox);

/* Drops all that it keeps of the mailbox. */
void wf_judge_forget(WfJudge *judge, const WfMailbox *mailbox);
