/* What delivery would have done with mail that the user sorted.
 *
 * Each lesson keeps what the model made of its message just before learning it. This puts the
 * user's rules, deciding keywords and switches, as they are today, around that verdict in the order
 * that wf_decide() does. To judge thousands of messages afresh would be too slow for a page. */
#pragma once

#include "learner/core/snapshot.h"

typedef struct {
    WfLessonHead lesson;
    guint32 guess;
    guint32 folder; /* where it would have gone: the guess, or WF_INBOX_ID */
} WfTried;

/* Whether a lesson was judged, and the user has shown where its message belongs. Mail that was
 * merely left where we filed it shows nothing of the kind. */
gboolean wf_lesson_was_tried(const WfLessonHead *lesson);

/* Fills in the guess and the folder of each of these WfTried. */
gboolean wf_would_file(WfSnapshot *snapshot, GArray *tried, GError **error);
