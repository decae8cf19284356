/* One user's store, open. Any number of threads may judge mail with it at once. LMDB forbids
 * opening a store twice in one process, so a process keeps at most one WfMailbox for each name. */
#pragma once

#include "learner/settings.h"

typedef struct WfMailbox WfMailbox;

typedef enum {
    WF_OPEN_READ,   /* creates nothing; a user who is not enrolled reads as an empty mailbox */
    WF_OPEN_CHANGE, /* a user who is not enrolled is WF_ERROR_NO_USER */
    WF_OPEN_ENROL,  /* the first change that succeeds creates the store */
} WfOpenMode;

/* `name` comes from wf_address_mailbox(). `settings` must outlive the mailbox. */
WfMailbox *wf_mailbox_open(const WfSettings *settings, const char *name, WfOpenMode mode,
                           GError **error);
void wf_mailbox_free(WfMailbox *mailbox);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfMailbox, wf_mailbox_free)

const char *wf_mailbox_name(const WfMailbox *mailbox);
gboolean wf_mailbox_is_enrolled(const WfMailbox *mailbox);

/* FALSE if the store's files have been removed, replaced or cut short since it was opened or, under
 * WF_OPEN_READ, if they have been written to. The caller should then free the mailbox and open it
 * again. */
gboolean wf_mailbox_is_current(const WfMailbox *mailbox);

/* Limits how long a change waits for other writers before it fails with WF_ERROR_BUSY. Without this
 * it waits for minutes. */
void wf_mailbox_set_lock_timeout(WfMailbox *mailbox, guint seconds);
