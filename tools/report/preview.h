/* What a change would do to the user's recent mail. */
#pragma once

#include "learner/preview.h"
#include "tools/report/report.h"

json_t *wf_report_preview(const WfPreview *preview);
void wf_preview_remarks(WfRemarks *remarks, const WfPreview *preview);

json_t *wf_report_affected(const WfAffected *one);

/* A new clause on one message: "would go to Travel". */
char *wf_affected_text(const WfAffected *one);
