/* Each page gets a visit whose mailbox is open for reading, and replies or fails. */
#pragma once

#include "learner/history.h"
#include "learner/ops/concepts/pool.h"
#include "tools/web/request.h"

gboolean wf_page_recent(WfVisit *visit, GError **error);
gboolean wf_page_message(WfVisit *visit, GError **error);
gboolean wf_page_folders(WfVisit *visit, GError **error);
gboolean wf_page_folder(WfVisit *visit, GError **error);
gboolean wf_page_trend(WfVisit *visit, GError **error);
gboolean wf_page_history(WfVisit *visit, GError **error);
gboolean wf_page_concepts(WfVisit *visit, GError **error);
gboolean wf_page_concept(WfVisit *visit, GError **error);
gboolean wf_page_thumbnail(WfVisit *visit, GError **error);

/* For the script: 200 while an errand is running, else 204. */
gboolean wf_page_progress(WfVisit *visit, GError **error);

/* What actions show in the same way as these pages do. Both are new. */
char *wf_history_text(const WfHistoryEntry *entry);
json_t *wf_picture_view(const WfPoolPicture *picture);
