/* Learning the moves that a user has made by IMAP, from the spool (spool.h). */
#pragma once

#include "learner/mailbox.h"

/* More moves than this in a row are a tidying or a migration. They teach, but form no habit. */
#define WF_MOVES_BY_HAND_MOST 50

/* Learns all that waited when it was called, in order. `taught` receives how many moves changed
 * what the mailbox knows. */
gboolean wf_moves_learn(WfMailbox *mailbox, guint *taught, GError **error);
