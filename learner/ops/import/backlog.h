/* Telling the mail that is meant to stay in the inbox from mail that the user has not got to yet.
 */
#pragma once

#include "learner/store/examples.h"

/* The arrival from which on the mail in the inbox is no decision. `examples` is all of them, in
 * order of arrival and with their present places. */
gint64 wf_backlog_start(const GPtrArray *examples, gint64 now);

/* The label for an example, given that start. It changes only for mail that lies in the inbox. */
WfLabel wf_backlog_label(const WfExample *example, gint64 start);
