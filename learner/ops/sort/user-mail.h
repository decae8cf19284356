#pragma once

#include "learner/refile.h"

/* Opens one of the user's sources again, by its wf_source_path(). */
WfSource *wf_user_mail_reopen(const WfMailbox *mailbox, const char *path, GError **error);
