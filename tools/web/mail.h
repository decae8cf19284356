/* Finding the visitor's mail, for errands. The visit's mailbox must be open. */
#pragma once

#include "tools/web/request.h"

/* Whether there is any mail to do this errand on. */
gboolean wf_mail_is_found(const WfVisit *visit, WfErrand errand);

/* Starts it, if there is. */
gboolean wf_mail_start(const WfVisit *visit, WfErrand errand);

/* Tells the template how the errands stand. */
void wf_mail_show_progress(WfVisit *visit);
