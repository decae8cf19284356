/* The switches for filing and the other options that the page offers. */
#pragma once

#include "learner/status.h"

#include <jansson.h>

/* A new list of the options that have a few values to choose from, with the present one marked. */
json_t *wf_view_options(const WfMailboxStatus *status);
