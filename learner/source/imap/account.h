/* What the user's file of accounts says about one account, and getting its password or token. */
#pragma once

#include "learner/imap.h"
#include "learner/source/imap-url.h"

typedef struct {
    WfImapUrl *url;
    char *file; /* the path of the file of accounts, which may not exist */
    char *password_command, *token_command, *ca_file, *master_user; /* each may be NULL */

    WfPasswordFunc ask;
    char *typed;   /* the password, once the user has typed it */
    char *refused; /* the last password or token that the server refused */
} WfImapAccount;

WfImapAccount *wf_imap_account_load(const char *url, WfPasswordFunc ask, GError **error);
void wf_imap_account_free(WfImapAccount *account);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfImapAccount, wf_imap_account_free)

/* A new string. A command is run each time, since tokens expire; the user is asked only once. */
char *wf_imap_account_secret(WfImapAccount *account, GError **error);
