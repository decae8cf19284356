#include "learner/core/mailbox-private.h"

#include "learner/address.h"
#include "learner/error.h"

WfMailbox *wf_mailbox_open(const WfSettings *settings, const char *name, WfOpenMode mode,
                           GError **error)
{
    g_autofree char *directory = wf_address_store_path(settings, name);
    g_autoptr(WfStore) store = wf_store_open(directory, mode != WF_OPEN_READ, error);
    if (!store)
        return NULL;
    if (mode == WF_OPEN_CHANGE && !wf_store_exists(store)) {
        wf_fail_hint(error, WF_ERROR_NO_USER, "\"whyfolder import MAILBOX\" does that",
                     "%s is not enrolled in %s", name, settings->store);
        return NULL;
    }
    WfMailbox *mailbox = g_new(WfMailbox, 1);
    *mailbox = (WfMailbox){settings, g_strdup(name), g_steal_pointer(&store), NULL};
    return mailbox;
}

void wf_mailbox_free(WfMailbox *mailbox)
{
    if (!mailbox)
        return;
    wf_store_free(mailbox->store);
    g_free(mailbox->name);
    g_free(mailbox);
}

const char *wf_mailbox_name(const WfMailbox *mailbox)
{
    return mailbox->name;
}

gboolean wf_mailbox_is_enrolled(const WfMailbox *mailbox)
{
    return wf_store_exists(mailbox->store);
}

gboolean wf_mailbox_is_current(const WfMailbox *mailbox)
{
    return wf_store_is_current(mailbox->store);
}

void wf_mailbox_set_lock_timeout(WfMailbox *mailbox, guint seconds)
{
    wf_store_set_lock_timeout(mailbox->store, seconds);
}
