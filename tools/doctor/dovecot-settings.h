/* Dovecot's settings as doveconf gives them, in one form for Dovecot 2.3 and 2.4. */
#pragma once

#include "tools/doctor/checks.h"

typedef struct WfDovecotSettings WfDovecotSettings;

/* The output of doveconf or doveadm, for the Dovecot that our settings name. */
char *wf_dovecot_ask(const WfChecks *checks, const char *program, const char *const *words,
                     GError **error);

/* Those that the site has set, as a protocol such as "lmtp" sees them. */
WfDovecotSettings *wf_dovecot_settings_load(const WfChecks *checks, const char *protocol,
                                            GError **error);
void wf_dovecot_settings_free(WfDovecotSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDovecotSettings, wf_dovecot_settings_free)

/* A setting outside any section but 2.3's "plugin", or one such as "namespace inbox/location". It
 * is "" if it is not set. */
const char *wf_dovecot_setting(const WfDovecotSettings *settings, const char *name);

/* Whether any setting has this value. */
gboolean wf_dovecot_uses_value(const WfDovecotSettings *settings, const char *value);

/* Whether a list, such as mail_plugins, has the word. */
gboolean wf_dovecot_list_has(const WfDovecotSettings *settings, const char *name, const char *word);

/* A new copy of a word that the list has for the site at large but not for this protocol, or NULL.
 */
char *wf_dovecot_list_loss(const WfDovecotSettings *settings, const char *name);

typedef enum {
    WF_SCRIPTS_BEFORE, /* at delivery, before the user's own */
    WF_SCRIPTS_AFTER,
    WF_SCRIPTS_IMAP,
} WfScriptKind;

/* A new array of the paths of the site's Sieve scripts of one kind, in the order that they run. */
GPtrArray *wf_dovecot_scripts(const WfDovecotSettings *settings, WfScriptKind kind);

/* The main file, which includes the others. */
const char *wf_dovecot_settings_path(const WfDovecotSettings *settings);
