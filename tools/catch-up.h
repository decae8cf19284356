/* For commands that are asked where a message went, which may have come a second ago. */
#pragma once

#include "learner/recent.h"
#include "tools/mail-access.h"

/* Repeats the last import, and returns the mail that it read, which `access` owns. If that fails it
 * warns, and the command goes on with what is known. Returns NULL then, or if nothing was ever
 * imported, or if the mail is on an IMAP server, which would want a password for every question. */
const WfSource *wf_catch_up(WfCall *call, WfMailAccess *access);

/* Prints the messages that wf_discarded_find() gives, and returns their number. Those that `known`
 * lists are not printed, but their place is noted there. `source` and `known` may be NULL. */
guint wf_say_discarded(const WfCall *call, const WfSource *source, const char *words,
                       const char *message_id, WfRecent *known);
