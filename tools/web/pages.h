/* Each page gets a request whose mailbox is open for reading, and replies or fails. */
#pragma once

#include "tools/web/request.h"

gboolean wf_page_inbox(WfRequest *request, GError **error);
gboolean wf_page_recent(WfRequest *request, GError **error);
gboolean wf_page_message(WfRequest *request, GError **error);
gboolean wf_page_folders(WfRequest *request, GError **error);
gboolean wf_page_folder(WfRequest *request, GError **error);
gboolean wf_page_start(WfRequest *request, GError **error);
gboolean wf_page_habits(WfRequest *request, GError **error);
gboolean wf_page_trend(WfRequest *request, GError **error);
gboolean wf_page_history(WfRequest *request, GError **error);
gboolean wf_page_concepts(WfRequest *request, GError **error);
gboolean wf_page_concept(WfRequest *request, GError **error);
gboolean wf_page_thumbnail(WfRequest *request, GError **error);

/* For the script: starts to look for new mail, unless that was done a moment ago. */
gboolean wf_page_catch_up(WfRequest *request, GError **error);

/* For the script: 200 while a job is running, else 204. */
gboolean wf_page_progress(WfRequest *request, GError **error);

/* Whether the visitor is a newcomer without folders, for whom some can be proposed. */
gboolean wf_start_is_due(WfRequest *request);
