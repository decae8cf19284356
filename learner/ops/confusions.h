/* Counting which folder's mail was taken for which. */
#pragma once

#include "learner/store/folders.h"
#include "learner/trend.h"

#define WF_CONFUSIONS_MOST 10U

typedef struct WfConfusions WfConfusions;

WfConfusions *wf_confusions_new(void);
void wf_confusions_free(WfConfusions *confusions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfConfusions, wf_confusions_free)

/* A right guess, or none, is passed over. */
void wf_confusions_add(WfConfusions *confusions, guint32 belongs, guint32 guess, gboolean filed);

/* A new array of the commonest WfConfusion. */
GArray *wf_confusions_list(const WfConfusions *confusions, const WfFolders *folders);
