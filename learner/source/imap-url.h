/* The address of an IMAP account: imaps://user@host, or imap://user@host for STARTTLS. */
#pragma once

#include <glib.h>

typedef struct {
    char *text; /* in one spelling, which names the account from one run to the next */
    char *user; /* NULL if the address names only a server */
    char *host;
    guint16 port;
    gboolean starttls;
} WfImapUrl;

/* An address with a password in it is refused, and no error repeats the address. */
WfImapUrl *wf_imap_url_parse(const char *typed, GError **error);
void wf_imap_url_free(WfImapUrl *url);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfImapUrl, wf_imap_url_free)
