/* The commands of whyfolder-concept, and what they share. */
#pragma once

#include "tools/command.h"
#include "tools/output.h"
#include "tools/report/concepts.h"

extern const WfCommand wf_command_pool_add, wf_command_pool_collect, wf_command_pool_list,
    wf_command_pool_remove, wf_command_concept_teach, wf_command_concept_overview,
    wf_command_concept_rank, wf_command_concept_status, wf_command_concept_back,
    wf_command_concept_strictness, wf_command_concept_explain, wf_command_concept_list,
    wf_command_concept_rename, wf_command_concept_delete;

/* Names each file that was skipped, on standard error. */
void wf_warn_skipped(const WfPoolReport *report);

/* Prints the state of a concept. Its last `steps` steps are tested, and with 0 there is no forecast
 * or advice. */
gboolean wf_print_concept(WfCall *call, const char *name, guint steps, GError **error);
