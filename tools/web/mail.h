/* Finding the visitor's mail, for jobs. The request's mailbox must be open. */
#pragma once

#include "tools/web/request.h"

/* Whether there is any mail to do this job on. */
gboolean wf_mail_is_found(const WfRequest *request);

/* Starts it, if there is. */
gboolean wf_mail_start(WfRequest *request, WfJob job);

/* Tells the template how the jobs stand. */
void wf_mail_show_progress(WfRequest *request);
