/* The service account, which owns every store. LMDB trusts the contents of its files, so a store
 * must not be opened by any other account, and especially not by root. */
#pragma once

#include "learner/settings.h"

#include <sys/types.h>

/* The user that this process will be after wf_account_assume(). */
gboolean wf_account_find(const WfSettings *settings, uid_t *uid, GError **error);

/* If this process is root, it becomes the service account for good. That is the account in the
 * `account` setting, or else the owner of the store directory, which may be root. With
 * `keep_reading` the process can go on reading any file, though programs that it runs cannot;
 * without it, the process keeps no privilege, even if it stays root. If the process is not root and
 * the store belongs to another account, this fails with WF_ERROR_PERMISSION. Call it before any
 * thread starts. */
gboolean wf_account_assume(const WfSettings *settings, gboolean keep_reading, GError **error);

/* Makes the store directory, private to the service account, unless it is there. A command that
 * enrols users calls this before wf_account_assume(), after which it may no longer have the
 * right. */
gboolean wf_account_create_store(const WfSettings *settings, GError **error);
