/* Contact sheets. They are drawn in two steps: lettering reads font files, so it comes before the
 * sandbox closes, and thumbnails are pictures like any other, so they come after. */
#pragma once

#include "learner/concept/protocol.h"

typedef struct WfCanvas WfCanvas;

/* A canvas with the headings and labels of `sheet`, a WF_SHEET_TYPE. NULL when it is too large. */
WfCanvas *wf_canvas_new(GBytes *sheet);
void wf_canvas_free(WfCanvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfCanvas, wf_canvas_free)

/* Pastes the thumbnails, leaving a blank for any that is damaged, and returns the PNG or NULL. */
GBytes *wf_canvas_finish(WfCanvas *canvas);
