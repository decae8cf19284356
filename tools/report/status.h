/* What a mailbox has learned, and how well it does. */
#pragma once

#include "learner/status.h"
#include "tools/report/figures.h"

/* `mailbox` is its name. */
json_t *wf_report_status(const char *mailbox, const WfMailboxStatus *status);

/* How well it has done lately. */
void wf_status_record_remarks(WfRemarks *remarks, const WfMailboxStatus *status);

/* A new sentence on what it lacks before it can be sure of any guess, or NULL if it is ready. */
char *wf_status_unready_text(const WfMailboxStatus *status);

#define WF_NEEDS_WATCH_TEXT "Mail in an IMAP account is filed only while \"whyfolder watch\" runs."

/* A new text on what becomes of new mail with filing on or off. `status` is needed only if `on`. */
char *wf_filing_text(const WfMailboxStatus *status, gboolean on);

/* The same for one folder's switch, as a new string. */
char *wf_folder_filing_text(const char *folder, gboolean on);
