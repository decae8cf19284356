/* The service account, which owns every store. LMDB trusts its files, so no other account may
 * open them: root least of all. */
#pragma once

#include "learner/settings.h"

#include <sys/types.h>

/* The user that this process will be after wf_account_assume(). */
gboolean wf_account_find(const WfSettings *settings, uid_t *uid, GError **error);

/* Run as root, becomes the service account for good: the `account` setting, else the owner of the
 * store directory, else root still. With `keep_reading` the process can go on reading any file,
 * though programs that it runs cannot; without, it keeps no privilege, even if it stays root.
 * Run as anybody else, fails with WF_ERROR_PERMISSION if the store is another account's.
 * Call it before any thread starts. */
gboolean wf_account_assume(const WfSettings *settings, gboolean keep_reading, GError **error);

/* Makes the store directory, private to the service account, unless it is there. For enrolling:
 * call it before wf_account_assume(), which gives up the right to. */
gboolean wf_account_create_store(const WfSettings *settings, GError **error);
