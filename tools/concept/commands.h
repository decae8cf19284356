/* The commands of whyfolder-concept, and what they share. */
#pragma once

#include "learner/concept-types.h"
#include "learner/pool.h"
#include "tools/command.h"

#include <jansson.h>

extern const WfCommand wf_command_pool_add, wf_command_pool_list, wf_command_pool_remove,
    wf_command_concept_teach, wf_command_concept_overview, wf_command_concept_rank,
    wf_command_concept_status, wf_command_concept_back, wf_command_concept_strictness,
    wf_command_concept_explain, wf_command_concept_list, wf_command_concept_delete;

/* A new object with the fields that every picture has. */
json_t *wf_picture_json(const WfPoolPicture *picture);

/* "yes" or "no"; NULL for WF_SIDE_UNKNOWN. */
const char *wf_side_name(WfSide side);

/* Names each file that was skipped, on standard error. */
void wf_warn_skipped(const WfPoolReport *report);

/* Prints how the concept stands after a change. */
gboolean wf_print_standing(WfCall *call, const char *name, GError **error);
