/* What the user has changed and what was filed for them, and undoing either. */
#pragma once

#include "learner/history.h"
#include "tools/report/report.h"

json_t *wf_report_history_entry(const WfHistoryEntry *entry);

/* An entry's own description is the command that made it. This new string says the same to
 * someone who has never used the command line. */
char *wf_history_text(const WfHistoryEntry *entry);

/* A new sentence on the mail that undoing it moves, or with `done` has moved. NULL if none. */
char *wf_history_undo_text(const WfHistoryEntry *entry, gboolean done);
