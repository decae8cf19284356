/* Finding a kept message, so that nobody has to hunt for its file. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"

/* `name` is a Message-ID, with or without its angle brackets, or the start of our own id. If no
 * message fits, that is WF_ERROR_NO_INPUT. If several fit, it is WF_ERROR_USAGE, and the error
 * lists them. */
WfDigest *wf_lookup(WfMailbox *mailbox, const char *name, GError **error);

/* A new string: a Message-ID as we keep it. People paste it with its angle brackets, or even with
 * the name of its header. */
char *wf_bare_message_id(const char *name);
