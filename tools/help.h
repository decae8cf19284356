/* What --help prints. */
#pragma once

#include "tools/command.h"

/* The commands whose names start with `family`: "keyword ", or "" for an overview. */
void wf_help_list(const WfCommand *const *commands, const char *family);

void wf_help_command(const WfCommand *command);
