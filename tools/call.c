/* Getting a command its settings and its mailbox. */
#include "tools/command.h"

#include "learner/account.h"
#include "learner/address.h"
#include "learner/imap.h"
#include "learner/message.h"
#include "learner/users.h"
#include "tools/output.h"

/* On a server, a mistyped --user must not enrol somebody who does not exist. */
static gboolean check_user_exists(const WfCall *call, GError **error)
{
    if (!call->user || call->store || !call->settings->path)
        return TRUE;
    g_autofree char *name = wf_address_mailbox(call->settings, call->user, error);
    if (!name || wf_users_check(call->settings, name, NULL))
        return name != NULL;
    g_autofree char *found = wf_users_find(call->settings, name, error);
    return found && (g_str_equal(found, name) ||
                     wf_fail(error, WF_ERROR_NO_USER, "%s is only another name for the user %s",
                             name, found));
}

static gboolean load_settings(WfCall *call, gboolean enrolling, GError **error)
{
    if (call->settings)
        return TRUE;
    call->settings = wf_settings_load(call->config, call->store, error);
    if (!call->settings || (enrolling && !check_user_exists(call, error)))
        return FALSE;
    /* The store directory is made now, while we may still be root. Without a service account it is
     * made later, together with the first store, so that a failed command leaves nothing. */
    if (enrolling && call->settings->account && !wf_account_create_store(call->settings, error))
        return FALSE;
    return wf_account_assume(call->settings, TRUE, error);
}

gboolean wf_call_prepare(WfCall *call, WfNeeds needs, GError **error)
{
    static const WfOpenMode modes[] = {
        [WF_NEEDS_READ] = WF_OPEN_READ,
        [WF_NEEDS_CHANGE] = WF_OPEN_CHANGE,
        [WF_NEEDS_ENROL] = WF_OPEN_ENROL,
    };
    wf_imap_show_progress(wf_progress);
    if (call->preview)
        needs = MIN(needs, WF_NEEDS_READ);
    /* The login name must be asked for before we become the service account. GLib remembers the
     * answer. */
    const char *login = needs >= WF_NEEDS_SETTINGS && !call->user ? g_get_user_name() : NULL;
    if (needs >= WF_NEEDS_SETTINGS && !load_settings(call, needs == WF_NEEDS_ENROL, error))
        return FALSE;
    /* Here the privileges are gone, and there is as yet no thread and no open store. */
    if (needs >= WF_NEEDS_SETTINGS && !call->parses_in_place && !wf_mail_isolate(error))
        return FALSE;
    if (needs < WF_NEEDS_READ)
        return TRUE;

    g_autofree char *name = wf_address_mailbox(call->settings, login ? login : call->user, error);
    g_clear_pointer(&call->mailbox, wf_mailbox_free);
    call->mailbox = name ? wf_mailbox_open(call->settings, name, modes[needs], error) : NULL;
    return call->mailbox != NULL;
}

void wf_call_complain(WfCall *call, const GError *error)
{
    wf_warn_error(error, call->error_fd);
    if (!call->status)
        call->status = wf_error_exit_status(error);
}
