#pragma once

#include "learner/summary.h"
#include "tools/report/report.h"

/* New strings. "3 unread messages were filed", and the same by folder: "1 in Bills and 2 in
 * Lists". */
char *wf_summary_text(const WfSummary *summary);
char *wf_summary_counts_text(const WfSummary *summary);

/* The sender as a mail program shows them, but always with the address. */
char *wf_summary_sender_text(const WfSummaryMessage *message);

/* What is said of the folder's messages that are not listed; NULL if there are none. */
char *wf_summary_unlisted_text(const WfSummaryFolder *folder);

/* The address of the message's page; NULL if the site has no web page. */
char *wf_summary_link(const WfSummaryMessage *message, const WfSettings *settings);

json_t *wf_report_summary_folder(const WfSummaryFolder *folder, const WfSettings *settings);
