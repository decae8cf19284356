/* From an address to its mailbox's name, and from that name to the mailbox's store. */
#pragma once

#include "learner/settings.h"

/* The canonical name of the mailbox that `address` reaches. It is in lower case, has no angle
 * brackets, quotes or "+tag", loses its domain if that is in `local_domains`, and is then mapped by
 * the `addresses` setting. An address that cannot name a mailbox is WF_ERROR_USAGE. */
char *wf_address_mailbox(const WfSettings *settings, const char *address, GError **error);

/* The mailbox that belongs to a system account: the one of exactly that name, or the one that
 * `addresses` leads the login to. Any other login is WF_ERROR_PERMISSION. */
char *wf_address_login_mailbox(const WfSettings *settings, const char *login, GError **error);

/* The mailbox's directory. Whatever characters `name` has, it lies directly under the store
 * directory. Its own name never starts with a dot, so such names are free for other uses. */
char *wf_address_store_path(const WfSettings *settings, const char *name);

/* The inverse, for an entry of the store directory. NULL if no mailbox has that directory. */
char *wf_address_from_store_entry(const char *entry);
