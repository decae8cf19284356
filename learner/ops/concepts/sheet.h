/* Numbered contact sheets, as PNG. */
#pragma once

#include "learner/concept/process.h"
#include "learner/ops/concepts/show.h"

/* A sheet of a ranking holds so many pictures. */
#define WF_SHEET_RANKED 84

/* Starts the process that will draw one sheet. Doing so before the pictures are chosen hides the
 * time that libvips takes to load. */
void wf_sheet_prepare(WfProcess *drawer);

/* The exhibits are numbered in order, from 1. A ranking's sheet starts at number `first`. */
GBytes *wf_sheet_of_overview(WfProcess *drawer, WfMailbox *mailbox, const WfShow *show,
                             GError **error);
GBytes *wf_sheet_of_ranking(WfProcess *drawer, WfMailbox *mailbox, const WfShow *show, guint first,
                            GError **error);

/* Makes the numbers of a sheet the ones that `teach` takes, once the user has that sheet. */
gboolean wf_sheet_adopt(WfMailbox *mailbox, const WfShow *show, guint first, GError **error);
