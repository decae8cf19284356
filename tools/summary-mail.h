/* The summary as a message, in plain text and in HTML. */
#pragma once

#include "learner/summary.h"

/* A WfSummaryWriter. */
GBytes *wf_summary_mail(const WfSummary *summary, const WfMailbox *mailbox,
                        const WfSettings *settings);

/* Appends the plain text's list of messages. `with_ids` adds the ids that commands take. */
void wf_summary_list(GString *text, const WfSummary *summary, const WfSettings *settings,
                     gboolean with_ids);
