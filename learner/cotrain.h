/* User co-training (Stumpf et al., 2009, figure A6, extended to any number of folders). Where the
 * user's keywords and the model agree on an unsorted message, it is learned as a guess. In that way
 * the model picks up the words that occur together with a few keywords. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"
#include "learner/parallel.h"
#include "learner/preview.h"

#define WF_COTRAIN_GUESSES_EACH 10

/* Co-training looks at no more than this many of the kept unsorted messages, the newest first. */
#define WF_COTRAIN_MESSAGES 5000

typedef struct {
    char *folder;
    guint guesses;
} WfGuessed;

typedef struct {
    guint keywords;  /* that speak for a folder */
    guint unsorted;  /* messages that were looked at */
    guint matched;   /* those of them that have such a keyword */
    guint guesses;   /* those that were learned */
    guint replaced;  /* guesses of the last run */
    GArray *folders; /* WfGuessed: each that has such a keyword, by name */
} WfCotrained;

void wf_cotrained_clear(WfCotrained *cotrained);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfCotrained, wf_cotrained_clear)

/* Replaces the last run's guesses with new ones from these WfDigest or, with NULL, from the
 * unsorted mail that is kept. A message that the user has sorted or forgotten is passed over. */
gboolean wf_cotrain(WfMailbox *mailbox, const GPtrArray *digests, WfProgressFunc progress,
                    WfCotrained *cotrained, WfPreview *preview, GError **error);
