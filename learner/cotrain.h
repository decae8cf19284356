/* User co-training (Stumpf et al., 2009, figure A6, for any number of folders): unsorted mail on
 * which the keywords and the model agree is learned as guesses, which spreads a few keywords to the
 * words around them. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"
#include "learner/parallel.h"
#include "learner/preview.h"

#define WF_COTRAIN_GUESSES_EACH 10

/* Of the unsorted mail that is kept, only the newest so many messages are looked at. */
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
