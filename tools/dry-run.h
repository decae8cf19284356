/* What every command that takes --dry-run prints after it. */
#pragma once

#include "tools/command.h"
#include "tools/output.h"
#include "tools/report/feedback.h"
#include "tools/report/preview.h"

void wf_print_preview(const WfPreview *preview, gboolean json);

/* Warns that the folder is new and nearly has the name `near`, unless that is NULL. */
void wf_warn_near(const WfCall *call, const char *folder, const char *near);
