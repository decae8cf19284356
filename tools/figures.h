/* Figures on how sorting goes, as several commands print them. */
#pragma once

#include "learner/trend.h"
#include "tools/output.h"

/* A new string such as "97%", or "-" of nothing. Only all is 100%, and only none is 0%. */
char *wf_share_text(guint part, guint whole);

/* The same as a cell; for programs, a fraction or null. */
void wf_columns_add_share(WfColumns *columns, guint part, guint whole);
json_t *wf_json_share(guint part, guint whole);

/* The first `most` WfConfusion under a heading, after an empty line; nothing if there are none. */
void wf_print_confusions(const char *heading, const GArray *confusions, guint most);
json_t *wf_json_confusions(const GArray *confusions);
