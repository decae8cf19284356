/* Habits and blocks. */
#pragma once

#include "learner/habits.h"
#include "tools/report/report.h"

char *wf_habit_text(const WfHabitInfo *habit);
json_t *wf_report_habit(const WfHabitInfo *habit);

/* What follows from having lifted it. */
void wf_habit_lifted_remarks(WfRemarks *remarks, const WfHabitInfo *habit);
