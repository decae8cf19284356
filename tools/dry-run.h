/* What every command that takes --dry-run prints after it, and how it words the rest. */
#pragma once

#include "learner/preview.h"
#include "learner/track-record.h"
#include "tools/command.h"
#include "tools/output.h"

void wf_print_preview(const WfPreview *preview, gboolean json);

/* Warns that the folder is new and nearly has the name `near`, unless that is NULL. */
void wf_warn_near(const WfCall *call, const char *folder, const char *near);

/* A new sentence on how a keyword or rule for `folder`, which may be NULL, agrees with the mail. */
char *wf_track_record_text(const WfTrackRecord *record, const char *folder);
json_t *wf_json_track_record(const WfTrackRecord *record);
