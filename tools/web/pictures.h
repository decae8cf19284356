/* What the pages that show pictures share. */
#pragma once

#include "tools/report/concepts.h"
#include "tools/web/request.h"

/* A long list of pictures is shown so many at a time. */
#define WF_PICTURES_PER_PAGE 84

/* Adds "selected" to a picture's report, as the page's address says, and returns the report. */
json_t *wf_pictures_select(const WfRequest *request, json_t *report);

/* Changes the request's own link so that it selects these ids or, with NULL, none. */
void wf_pictures_keep_selection(WfRequest *request, char **ids);

/* Gives the template "paging" for a list of `count` pictures, and returns the place of the first on
 * the page that was asked for. */
guint wf_pictures_page(WfRequest *request, guint count);

/* Gives a message's page its "pictures", to start teaching from. */
gboolean wf_pictures_show_of_message(WfRequest *request, const WfDigest *digest, GError **error);
