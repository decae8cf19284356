/* RIPPER for two classes: rules that cover one folder's examples and few others. */
#pragma once

#include "learner/method/ripper-grow.h"

/* A new array of WfRipperDraft that tell the `positive` among `rows` from the rest of them. */
GArray *wf_ripper_cover(const WfRipperTable *table, const WfRows *rows, const WfRows *positive);
