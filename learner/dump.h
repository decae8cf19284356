/* All that the user gave, as JSON Lines. whyfolder-dump(5) describes the format. */
#pragma once

#include "learner/mailbox.h"
#include "learner/parallel.h"

#include <stdio.h>

/* Writes one consistent state, whoever else is writing meanwhile. */
gboolean wf_dump(WfMailbox *mailbox, FILE *out, GError **error);

/* Replaces all that the mailbox holds, or nothing; what it had forgotten stays forgotten. `name`
 * is the input's, for errors. `messages` receives how many there now are. */
gboolean wf_restore(WfMailbox *mailbox, FILE *in, const char *name, WfProgressFunc progress,
                    guint *messages, GError **error);
