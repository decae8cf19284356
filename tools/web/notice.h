/* The notice carries the outcome of a posted form over the redirect, to the page that shows it. It
 * waits in the session. These run in a worker. */
#pragma once

#include "tools/web/request.h"

/* Takes `account`, which the template top.html shows, and redirects to `link`. `undo` is the number
 * of the change in the history, or 0. */
gboolean wf_notice_report_change(WfRequest *request, json_t *account, guint undo, const char *link);

/* Redirects to the same page, which then shows what wf_request_blame() was told. */
gboolean wf_notice_report_problem(WfRequest *request);

/* Whether the notice is that of a change that was made. */
gboolean wf_notice_is_of_change(const json_t *notice);

/* Hands the waiting notice to the template. The request's mailbox must be open. */
gboolean wf_notice_show(WfRequest *request, GError **error);
