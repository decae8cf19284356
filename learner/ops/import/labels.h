/* What it says about a message that it lies where it does. */
#pragma once

#include "learner/store/examples.h"

typedef struct {
    const GArray *before;  /* WfPlace; the example's own places are the present ones */
    gboolean seen;         /* the user has read it */
    gboolean filing_works; /* some message in this mailbox has been seen to be filed by us */
    gint64 now;            /* in microseconds */
} WfWhereabouts;

/* The label that the example should have now. */
WfLabel wf_label_resolve(const WfExample *example, const WfWhereabouts *whereabouts,
                         const WfFolders *folders);

gboolean wf_places_hold(const GArray *places, guint32 folder);
