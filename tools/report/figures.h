/* Figures on how sorting goes: shares, the trend, and the folders that get mixed up. */
#pragma once

#include "learner/trend.h"
#include "tools/report/report.h"

/* A new string such as "97%", or "-" of nothing. Only all is 100%, and only none is 0%. */
char *wf_share_text(guint part, guint whole);

/* The same for programs: a fraction, or null. */
json_t *wf_json_share(guint part, guint whole);

/* A confidence as a whole percentage, which only certainty rounds up to 100. */
int wf_percent(double confidence);

/* A new phrase: "from 2024-01-02 to 2024-03-09", or "on 2024-03-09". */
char *wf_dates_text(const WfDates *dates);

/* Null if the figure counts no mail. */
json_t *wf_report_dates(const WfDates *dates);

char *wf_confusion_text(const WfConfusion *confusion);

/* A list, from an array of WfConfusion. */
json_t *wf_report_confusions(const GArray *confusions);

/* A new string: "2024-03" for a month, and "2024-03-04" for the week that starts on that day. */
char *wf_period_name(const WfTrend *trend, const WfPeriod *period);

json_t *wf_report_filing(const WfFiling *filing);
json_t *wf_report_trend(const WfTrend *trend);
