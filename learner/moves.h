/* Learning the moves that a user has made by IMAP, from the spool (spool.h). */
#pragma once

#include "learner/mailbox.h"

/* A run of more moves than this is taken for a tidying or a migration. Such moves are learned, but
 * form no habit. */
#define WF_MOVES_BY_HAND_MOST 50

/* Learns, in order, the moves that were in the spool when it was called. `taught` receives how many
 * of them changed what the mailbox knows. */
gboolean wf_moves_learn(WfMailbox *mailbox, guint *taught, GError **error);
