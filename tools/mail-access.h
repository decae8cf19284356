/* For commands that change the user's mail, and not only the store. */
#pragma once

#include "learner/refile.h"
#include "tools/command.h"

typedef struct WfMailAccess WfMailAccess;

/* Use it in place of wf_call_prepare(), in a command that needs nothing. Run by root for a user of
 * Dovecot, it first leaves a process behind that stays root to run doveadm for that one user. */
WfMailAccess *wf_mail_access_new(WfCall *call, WfNeeds needs, GError **error);
void wf_mail_access_free(WfMailAccess *access);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMailAccess, wf_mail_access_free)

/* For a command that asked only to read: opens the store again, to be changed. If that fails, it is
 * still open for reading. */
gboolean wf_mail_access_allow_changes(WfMailAccess *access, GError **error);

/* The mailbox at `path` or, with NULL, the one that was last imported. `access` owns it. */
WfSource *wf_mail_access_open(WfMailAccess *access, const char *path, GError **error);

/* Says what was done to the mail, and fails if a message could not be moved. */
gboolean wf_say_refiled(const WfCall *call, const WfRefiled *refiled, GError **error);
