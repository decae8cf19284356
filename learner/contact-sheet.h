/* Numbered contact sheets, as PNG. */
#pragma once

#include "learner/concept-view.h"

/* A sheet of a ranking holds so many pictures. */
#define WF_SHEET_RANKED 84

/* The process that will draw one sheet. Starting it before the pictures are chosen hides the time
 * that libvips takes to load. */
typedef struct WfSheetDrawer WfSheetDrawer;
WfSheetDrawer *wf_sheet_drawer_new(void);
void wf_sheet_drawer_free(WfSheetDrawer *drawer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSheetDrawer, wf_sheet_drawer_free)

/* The pictures are numbered in order, from 1. A ranking's sheet starts at number `first`. */
GBytes *wf_sheet_of_overview(WfSheetDrawer *drawer, WfMailbox *mailbox, const WfConceptView *view,
                             GError **error);
GBytes *wf_sheet_of_ranking(WfSheetDrawer *drawer, WfMailbox *mailbox, const WfConceptView *view,
                            guint first, GError **error);

/* Makes the numbers of a sheet the ones that `teach` takes, once the user has that sheet. */
gboolean wf_sheet_adopt(WfMailbox *mailbox, const WfConceptView *view, guint first, GError **error);
