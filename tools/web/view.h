/* What several pages add to a report (tools/report) in order to lay it out, as new values. */
#pragma once

#include "learner/rules.h"
#include "learner/status.h"
#include "tools/report/figures.h"
#include "tools/web/request.h"

json_t *wf_view_text(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "14:05" for today, "9 Mar" for this year, else "9 Mar 2024". */
json_t *wf_view_date(gint64 time);

/* Adds that to a report as its "date", and returns the report. */
json_t *wf_view_dated(json_t *report, gint64 time);

/* Gives each item of a list, whose first has the largest `field`, a "percent" for its bar. */
void wf_view_add_bars(json_t *list, const char *field);

/* Adds a rule's terms, which may be NULL, as the "lines" that a form posts to add that rule. */
void wf_view_add_lines(json_t *report, char **terms);

/* A percentage, or a dash if `whole` is 0. */
json_t *wf_view_share(guint part, guint whole);

/* A list from an array of WfRuleInfo: those of `folder`, or with NULL all. */
json_t *wf_view_rules(const GArray *rules, const char *folder);

/* The buttons for the best folders. With `sure`, the first stands out. */
json_t *wf_view_choices(char *const *folders, gboolean sure);

/* The first gives the number of rows that a list of mail is to show. Call the second if there are
 * more: it offers "Show more" or, at the limit, says that the list ends there. */
guint wf_view_rows(const WfRequest *request);
void wf_view_offer_more(WfRequest *request, guint rows);

/* The names that a field for a folder offers. */
json_t *wf_view_folder_names(const WfMailboxStatus *status);

/* A folder with its switch, and how well its mail is filed. */
json_t *wf_view_folder(const WfFolderStatus *folder, const WfFolderRecords *records);
