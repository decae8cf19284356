/* From an address to its mailbox's name, and from that name to the mailbox's store. */
#pragma once

#include "learner/settings.h"

/* The one name of the mailbox that `address` reaches: without angle brackets, quotes or tag, in
 * lower case, without a domain of `local_domains`, and mapped by `addresses`. What cannot name a
 * mailbox is WF_ERROR_USAGE. */
char *wf_address_mailbox(const WfSettings *settings, const char *address, GError **error);

/* The mailbox that belongs to a system account: the one of exactly that name, or the one that
 * `addresses` leads the login to. Any other login is WF_ERROR_PERMISSION. */
char *wf_address_login_mailbox(const WfSettings *settings, const char *login, GError **error);

/* The mailbox's directory: directly under the store, whatever `name` holds. Its last component
 * never starts with a dot, so such entries are free for other uses. */
char *wf_address_store_path(const WfSettings *settings, const char *name);

/* The inverse, for an entry of the store directory. NULL if no mailbox has that directory. */
char *wf_address_from_store_entry(const char *entry);
