/* All that the user gave, as JSON Lines. whyfolder-dump(5) describes the format. */
#pragma once

#include "learner/mailbox.h"
#include "learner/parallel.h"

#include <stdio.h>

/* Writes one consistent state, whoever else is writing meanwhile. */
gboolean wf_dump(WfMailbox *mailbox, FILE *out, GError **error);

/* Replaces all that the mailbox holds or, on failure, changes nothing. Messages that the user had
 * it forget stay forgotten. `name` names the input in error messages. `messages` receives the
 * number of messages that the mailbox now holds. */
gboolean wf_restore(WfMailbox *mailbox, FILE *in, const char *name, WfProgressFunc progress,
                    guint *messages, GError **error);
