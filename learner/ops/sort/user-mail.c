/* Finding the user's mail again, after an import has shown where it is. */
#include "learner/ops/sort/user-mail.h"

#include "learner/core/mailbox-private.h"
#include "learner/error.h"
#include "learner/import.h"
#include "learner/store/folders.h"
#include "learner/users.h"

void wf_user_mail_use_doveadm(WfMailbox *mailbox, WfDoveadm *doveadm)
{
    mailbox->doveadm = doveadm;
}

WfSource *wf_user_mail_reopen(const WfMailbox *mailbox, const char *path, GError **error)
{
    if (!g_str_equal(path, WF_DOVECOT_SOURCE))
        return wf_source_open(path, error);
    return mailbox->doveadm ? wf_dovecot_source(mailbox->settings, mailbox->doveadm, error)
                            : wf_dovecot_source_of(mailbox->settings, mailbox->name, error);
}

static gboolean was_imported(const WfMailbox *mailbox)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, NULL);
    g_autoptr(WfFolders) folders = txn ? wf_folders_load(txn) : NULL;
    return folders && wf_folders_get(folders, WF_INBOX_ID)->source != 0;
}

static WfSource *open_best(char **paths, GError **error)
{
    for (char **path = paths; paths[1] && *path; path++) {
        g_autoptr(WfSource) source = wf_source_open(*path, NULL);
        const WfSourceFolder *inbox = source ? wf_source_find_role(source, WF_ROLE_INBOX) : NULL;
        if (inbox && !inbox->read_only)
            return g_steal_pointer(&source);
    }
    return wf_source_open(*paths, error);
}

static WfSource *not_known(GError **error)
{
    wf_fail_hint(error, WF_ERROR_NO_INPUT, "\"whyfolder import MAILBOX\" tells it",
                 "whyfolder does not know yet where your mail lies");
    return NULL;
}

WfSource *wf_user_mail_open(WfMailbox *mailbox, WfMailTrust trust, GError **error)
{
    const WfSettings *settings = mailbox->settings;
    if (!wf_mailbox_is_enrolled(mailbox))
        return not_known(error);
    if (settings->mail_path) {
        g_autofree char *path = wf_users_mail_path(settings, mailbox->name, error);
        return path ? wf_source_open(path, error) : NULL;
    }
    g_auto(GStrv) paths = wf_import_last_paths(mailbox);
    if (*paths && trust == WF_MAIL_ANY_IMPORT)
        return open_best(paths, error);
    /* An import that leaves no paths has read all of the user's mail from Dovecot. */
    if (trust == WF_MAIL_SERVERS_OWN ||
        (was_imported(mailbox) && wf_dovecot_is_configured(settings)))
        return wf_user_mail_reopen(mailbox, WF_DOVECOT_SOURCE, error);
    return not_known(error);
}
