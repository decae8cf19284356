/* The mailboxes of a server, for its administrator. Names are from wf_address_mailbox(). */
#pragma once

#include "learner/mailbox.h"

/* The enrolled mailboxes, sorted. It opens none. */
GStrv wf_users_list(const WfSettings *settings, GError **error);

/* Fails with WF_ERROR_NO_USER unless the mailbox is enrolled. It does not open it. */
gboolean wf_users_check(const WfSettings *settings, const char *name, GError **error);

/* Both work on a damaged store too. */
gboolean wf_users_rename(const WfSettings *settings, const char *name, const char *to,
                         GError **error);
gboolean wf_users_remove(const WfSettings *settings, const char *name, GError **error);

/* Whether the mailbox was removed or renamed, and has not been enrolled since. Nothing should then
 * bring it back unless it is asked for by name. */
gboolean wf_users_was_removed(const WfSettings *settings, const char *name);

/* Deletes the record of who was removed, for a site that starts afresh. */
void wf_users_clear_removed(const WfSettings *settings);

/* Asks the site whether it has such a user: by the setting mail_path, else through Dovecot, else,
 * for a name without a domain, among the system's accounts. Returns a new copy of the mailbox's
 * name there, which differs if Dovecot takes `name` for another's alias. No such user is
 * WF_ERROR_NO_USER. A site that has no way to tell has every user. Call it while still root. */
char *wf_users_find(const WfSettings *settings, const char *name, GError **error);

/* Where the setting mail_path says that the mailbox's mail lies. */
char *wf_users_mail_path(const WfSettings *settings, const char *name, GError **error);

typedef struct {
    guint64 before, after; /* bytes */
} WfCompacted;

/* Frees the room of all that the mailbox no longer holds, and leaves no trace of it in the file. */
gboolean wf_compact(WfMailbox *mailbox, WfCompacted *compacted, GError **error);

/* The same, but only if much of the file is unused. */
gboolean wf_compact_if_wasteful(WfMailbox *mailbox, GError **error);
