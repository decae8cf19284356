/* Numbered contact sheets, as PNG. */
#pragma once

#include "learner/pictures/show.h"

/* A sheet of a ranking holds so many pictures. */
#define WF_SHEET_RANKED 84

/* The exhibits are numbered in order, from 1. A ranking's sheet starts at number `first`. */
GBytes *wf_sheet_of_overview(WfMailbox *mailbox, const WfShow *show, GError **error);
GBytes *wf_sheet_of_ranking(WfMailbox *mailbox, const WfShow *show, guint first, GError **error);

/* Makes the numbers of a sheet the ones that `teach` takes, once the user has that sheet. */
gboolean wf_sheet_adopt(WfMailbox *mailbox, const WfShow *show, guint first, GError **error);
