/* The notice carries the outcome of a posted form over the redirect, to the page that shows it. It
 * waits in the session, and is sent once; static/memory.js keeps it on the screen after that. */
#pragma once

#include "tools/web/request.h"

/* Takes `account`, which the template top.html shows, and redirects to `link`. `undo` is the number
 * of the change in the history, or 0. */
gboolean wf_notice_report_change(WfRequest *request, json_t *account, guint undo, const char *link);

/* Redirects to the same page, which then shows what wf_request_blame() was told. */
gboolean wf_notice_report_problem(WfRequest *request);

/* For a preview that was confirmed after something else had changed. The router turns this reply
 * into a redirect to a fresh preview, since only the server's own process can keep a draft. */
gboolean wf_notice_report_stale_preview(WfRequest *request);

/* Which of the functions above a notice came from. It may be NULL. */
gboolean wf_notice_is_of_change(const json_t *notice);
gboolean wf_notice_is_of_stale_preview(const json_t *notice);

/* Hands the waiting notice to the template. */
void wf_notice_show(WfRequest *request);
