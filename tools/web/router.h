/* From a request to its page, by way of every check that keeps strangers out. */
#pragma once

#include "tools/web/request.h"

/* Fills in the reply, whatever happens. */
void wf_route(WfRequest *request);

/* Runs in a worker, and answers a request that has passed all the checks. */
gboolean wf_route_page(WfRequest *request, GError **error);
