/* Showing a message with its words highlighted. */
#pragma once

#include "learner/explanation.h"
#include "tools/output.h"

/* Its sender, date, subject and excerpt, with `indent` before each line. Highlights are in colour
 * on a terminal, between stars there under NO_COLOR, and left out in a pipe. */
void wf_print_marked(const char *indent, const WfMarked *marked);
