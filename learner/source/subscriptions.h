/* The file in which Dovecot or Courier lists the folders that a user has subscribed to. */
#pragma once

#include "learner/source.h"

/* Sets `unsubscribed` on each WfSourceFolder that the file in `root` leaves out. A file that is
 * missing or lists nothing leaves none out. */
void wf_subscriptions_mark(const char *root, GPtrArray *folders);

/* Adds a folder to such a file, or takes it out. */
void wf_subscriptions_change(const char *root, const char *name, gboolean subscribed);
