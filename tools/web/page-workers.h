/* Pages are made in worker processes, since they open the visitor's store. If a damaged store makes
 * one crash or hang, that costs one page, and nobody's session. */
#pragma once

#include "tools/web/request.h"

/* Call it when the site knows its address and owner, and before any thread starts. */
WfPageWorkers *wf_page_workers_start(WfSite *site, GError **error);
void wf_page_workers_free(WfPageWorkers *pages);

/* Ends the workers that have long been idle. FALSE if no more can be started. */
gboolean wf_page_workers_tend(WfPageWorkers *pages);

/* Has a worker answer a visitor's request, and then does what the page asked for: it replaces the
 * request's `reply` and `notice`, and starts its jobs. Safe in any thread. */
gboolean wf_page_workers_answer(WfPageWorkers *pages, WfRequest *request, GError **error);
