#include "tools/mail-access.h"

#include "learner/address.h"
#include "tools/output.h"
#include "tools/report/refiled.h"

#include <unistd.h>

struct WfMailAccess {
    WfCall *call;
    WfSettings *settings; /* doveadm's own, since the call's are loaded only as root is given up */
    WfDoveadm *doveadm;
    WfSource *source;
};

static gboolean start_doveadm(WfMailAccess *access, GError **error)
{
    const WfCall *call = access->call;
    access->settings = wf_settings_load(call->config, call->store, error);
    if (!access->settings)
        return FALSE;
    if (access->settings->mail_path || !wf_dovecot_is_configured(access->settings))
        return TRUE;
    g_autofree char *name = wf_address_mailbox(access->settings, call->user, error);
    access->doveadm = name ? wf_doveadm_new(access->settings, name, error) : NULL;
    return access->doveadm && wf_doveadm_start_server(access->doveadm, error);
}

WfMailAccess *wf_mail_access_new(WfCall *call, WfNeeds needs, GError **error)
{
    g_autoptr(WfMailAccess) access = g_new0(WfMailAccess, 1);
    access->call = call;
    if (geteuid() == 0 && call->user && !start_doveadm(access, error))
        return NULL;
    if (!wf_call_prepare(call, needs, error))
        return NULL;
    wf_user_mail_use_doveadm(call->mailbox, access->doveadm);
    return g_steal_pointer(&access);
}

void wf_mail_access_free(WfMailAccess *access)
{
    if (!access)
        return;
    if (access->call->mailbox)
        wf_user_mail_use_doveadm(access->call->mailbox, NULL);
    wf_source_free(access->source);
    wf_doveadm_free(access->doveadm);
    wf_settings_free(access->settings);
    g_free(access);
}

gboolean wf_mail_access_allow_changes(WfMailAccess *access, GError **error)
{
    gboolean allowed = wf_call_prepare(access->call, WF_NEEDS_CHANGE, error);
    if (allowed || wf_call_prepare(access->call, WF_NEEDS_READ, NULL))
        wf_user_mail_use_doveadm(access->call->mailbox, access->doveadm);
    return allowed;
}

WfSource *wf_mail_access_open(WfMailAccess *access, const char *path, GError **error)
{
    access->source = path ? wf_source_open(path, error)
                          : wf_user_mail_open(access->call->mailbox, WF_MAIL_ANY_IMPORT, error);
    return access->source;
}

gboolean wf_say_refiled(const WfCall *call, const WfRefiled *refiled, GError **error)
{
    g_autoptr(WfRemarks) remarks = wf_remarks_new();
    wf_refiled_remarks(remarks, refiled, call->preview != NULL);
    if (!call->json)
        wf_say_remarks("", remarks);
    return refiled->failed == 0 || wf_fail(error, WF_ERROR_IO, "%u message%s could not be moved",
                                           refiled->failed, wf_plural(refiled->failed));
}
