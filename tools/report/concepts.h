/* Image concepts: how they stand, what they show, and what a change does to them. */
#pragma once

#include "learner/concept-explain.h"
#include "learner/concept-status.h"
#include "learner/concept-teach.h"
#include "learner/concept-view.h"
#include "tools/report/pool.h"

/* "yes" or "no"; NULL for WF_SIDE_UNKNOWN. */
const char *wf_side_name(WfSide side);

/* It has the steps, the forecast and the advice only if the status has them. */
json_t *wf_report_concept(const WfConceptStatus *status);
char *wf_concept_text(const WfConceptStatus *status);

/* Why it matches no mail, or else what to expect of it and what to teach it next. */
void wf_concept_remarks(WfRemarks *remarks, const WfConceptStatus *status);

json_t *wf_report_view_picture(const WfViewPicture *shown);

json_t *wf_report_picture_reason(const WfPictureReason *reason);
void wf_picture_reason_remarks(WfRemarks *remarks, const char *picture,
                               const WfPictureReason *reason);

/* Sentences that are true both of a dry run and afterwards. `new_name` is NULL for a deletion. */
void wf_concept_renamed_remarks(WfRemarks *remarks, const char *name, const char *new_name,
                                const WfConceptReport *report);

char *wf_concept_back_text(const char *name, guint step);

/* It names at most `most` of the pictures that would change sides, each way. */
json_t *wf_report_concept_preview(const WfConceptPreview *preview, guint most);
char *wf_concept_preview_text(const WfConceptPreview *preview);
