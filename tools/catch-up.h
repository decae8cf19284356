/* For commands that are asked where a message went, which may have come a second ago. */
#pragma once

#include "learner/discarded.h"
#include "tools/mail-access.h"

/* Repeats the last import, and returns a new array of the WfSource that it read. Free that before
 * `access`. If reading fails it warns, and the command goes on with what is known. The array is
 * empty if the mail could not be opened, or if nobody has said where it lies. The only error is
 * WF_ERROR_NO_USER, for a user of a server who is not enrolled. */
GPtrArray *wf_catch_up(WfCall *call, WfMailAccess *access, GError **error);

/* Prints the messages that wf_discarded_find() gives, and returns their number. Those that `known`
 * lists are not printed, but their place is noted there; `known` may be NULL. If the answer is
 * empty and a folder was too large to be searched whole, it warns of that. */
guint wf_say_discarded(const WfCall *call, const GPtrArray *sources, WfDiscardedQuery query,
                       WfRecent *known);
