/* Working out a message's label from where it lies and where it lay before. */
#pragma once

#include "learner/store/examples.h"

/* What is known besides the example, whose own places are the present ones. */
typedef struct {
    const GArray *before;    /* WfPlace: where it lay at the last import */
    gboolean filing_works;   /* some message in this mailbox has been seen to be filed by us */
    gboolean absence_counts; /* FALSE when so much mail is missing that a disk may be */
    gboolean clears_folder;  /* the user archives much of what is filed where this message was */
    gint64 last_rescue;      /* of those that earlier imports found, in microseconds; or 0 */
    gint64 now;              /* likewise */
} WfWhereabouts;

/* The label that the example should have now. Whether mail that merely lies in the inbox is meant
 * to stay there depends on the other mail, so that is left to wf_backlog_label(). */
WfLabel wf_label_resolve(const WfExample *example, const WfWhereabouts *whereabouts,
                         const WfFolders *folders);

/* The folder that the message was copied to, if it has just turned up there and has left no other;
 * else the one that was noted before, for as long as both copies are there. */
guint32 wf_label_copied_to(const WfExample *example, const GArray *before,
                           const WfFolders *folders);
