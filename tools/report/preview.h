/* What a change would do to the user's recent mail. */
#pragma once

#include "learner/preview.h"
#include "tools/report/report.h"

json_t *wf_report_preview(const WfPreview *preview);
void wf_preview_remarks(WfRemarks *remarks, const WfPreview *preview);

json_t *wf_report_affected(const WfAffected *one);

/* A new clause on one message: "would go to Travel". */
char *wf_affected_text(const WfAffected *one);

/* The lists in which a preview shows the messages that it affects. Mail that
 * would only stay in the inbox is told apart from mail that would be misfiled, since the former
 * costs a tap, while the latter may hide a message. */
typedef enum {
    WF_PREVIEW_MISFILED,
    WF_PREVIEW_FIXED,
    WF_PREVIEW_UNFILED,
    WF_PREVIEW_WORSE_GUESS,
    WF_PREVIEW_BETTER_GUESS,
    WF_PREVIEW_LISTS,
} WfPreviewList;

WfPreviewList wf_preview_list_of(const WfAffected *one);
guint wf_preview_list_length(const WfPreview *preview, WfPreviewList list);

/* A new heading: "3 would go to a wrong folder". */
char *wf_preview_list_heading(const WfPreview *preview, WfPreviewList list);
