/* Figures on how sorting goes, as several commands lay them out. */
#pragma once

#include "tools/output.h"
#include "tools/report/figures.h"

/* wf_share_text() as a cell. */
void wf_columns_add_share(WfColumns *columns, guint part, guint whole);

/* The first `most` WfConfusion under a heading, after an empty line; nothing if there are none. */
void wf_print_confusions(const char *heading, const GArray *confusions, guint most);
