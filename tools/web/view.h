/* What several pages show in the same way, as new values for templates. */
#pragma once

#include "learner/rules.h"
#include "learner/status.h"

#include <jansson.h>

json_t *wf_view_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A folder's name within a sentence; NULL is the inbox too. It is borrowed. */
const char *wf_view_place(const char *folder);

/* "14:05" for today, "9 Mar" for this year, else "9 Mar 2024". */
json_t *wf_view_date(gint64 time);

/* A confidence as a whole percentage, which only certainty rounds up to 100. */
int wf_view_percent(double fraction);

json_t *wf_view_share(guint part, guint whole);
json_t *wf_view_record(const WfTrackRecord *record, const char *folder);

/* A list from an array of WfRuleInfo: those of `folder`, or with NULL all. */
json_t *wf_view_rules(const GArray *rules, const char *folder);

/* The names that a field for a folder offers. */
json_t *wf_view_folder_names(const WfMailboxStatus *status);

/* `records` is from wf_folder_records(). */
json_t *wf_view_folder(const WfFolderStatus *folder, GHashTable *records);
