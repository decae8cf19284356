/* The site's settings, as whyfolder.conf(5) describes them. */
#pragma once

#include <glib.h>

#define WF_DEFAULT_SOCKET_DIRECTORY "/run/whyfolder"

/* No list is NULL. Paths are absolute. */
typedef struct {
    char *path; /* the file that was read; NULL when there was none */

    char *store;     /* the directory that holds one store a mailbox */
    char *account;   /* the service account; NULL: whoever owns `store` */
    char *language;  /* for mailboxes that have not chosen their own */
    char *separator; /* the delivery agent's, between a folder's levels */

    GStrv unlearned_folders; /* names never learned, nor their children: Trash, Sent */
    GStrv workflow_folders;  /* names learned but not filed into: To do, Done */

    char *urgent_words; /* a file of the site's own phrases for urgent mail; may be NULL */
    struct WfUrgentWords *urgent_phrases; /* those and the built-in ones; NULL without the file */

    char *recipient_delimiter; /* each of its characters starts an address's tag; NULL: none does */
    GStrv local_domains;       /* whose mailboxes go by the bare user name */
    GHashTable *addresses;     /* a mailbox's other address -> the mailbox; both canonical */

    GStrv authserv_id;      /* what the site's own Authentication-Results headers start with */
    gboolean reason_header; /* FALSE leaves X-Whyfolder-Reason out */

    char *mail_path;          /* a pattern for where a user's mail lies; NULL: ask doveadm */
    char *dovecot_config;     /* NULL: Dovecot's usual file */
    gboolean enrol_new_users; /* `users import` enrols those whom Dovecot lists */
    guint max_messages;       /* that one store keeps */

    char *socket;       /* the milter's, as typed */
    char *socket_owner; /* NULL: the service account */
    char *socket_group; /* NULL: that of the socket's directory */
    guint socket_mode;
    char *metrics_file; /* NULL: none is written */

    char *web_url; /* where browsers find the web page; NULL: it serves only one person */
    guint web_port;
    guint web_idle_seconds;
    char *imap_url; /* of the server that checks passwords; may be NULL */
} WfSettings;

/* Reads `path`; with NULL, the site's file if there is one. `store`, unless NULL, overrides the
 * file's. A wrong or unknown setting is WF_ERROR_CONFIG. */
WfSettings *wf_settings_load(const char *path, const char *store, GError **error);
void wf_settings_free(WfSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSettings, wf_settings_free)
