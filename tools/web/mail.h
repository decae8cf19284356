/* Reaching the visitor's mail, to change it or for jobs. The request's mailbox must be open. */
#pragma once

#include "tools/web/request.h"

/* The visitor's mail, for the calls of learner/refile.h. The request owns it. Mail that cannot be
 * reached is WF_ERROR_NO_INPUT, with a message that is fit for the visitor. */
WfSource *wf_mail_open(WfRequest *request, GError **error);

/* Whether we know where the visitor's mail lies. */
gboolean wf_mail_is_found(const WfRequest *request);

/* Starts a job on that mail. It is WF_ERROR_USAGE if we do not know where the mail lies. */
gboolean wf_mail_start(WfRequest *request, WfJob job, GError **error);

/* Starts to catch up with the mailbox if this is a good time, and tells the template so. */
void wf_mail_catch_up(WfRequest *request);

/* Tells the template whether a job is running, and whether the last one failed. */
void wf_mail_show_progress(WfRequest *request);
