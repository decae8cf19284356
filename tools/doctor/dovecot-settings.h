/* Dovecot's settings as doveconf gives them, in one form for Dovecot 2.3 and 2.4. */
#pragma once

#include "tools/doctor/checks.h"

typedef struct WfDovecotSettings WfDovecotSettings;

/* The output of doveconf or doveadm, for the Dovecot that our settings name. */
char *wf_dovecot_ask(const WfChecks *checks, const char *program, const char *const *words,
                     GError **error);

/* Loads the settings that the site has set, as a protocol such as "lmtp" sees them. */
WfDovecotSettings *wf_dovecot_settings_load(const WfChecks *checks, const char *protocol,
                                            GError **error);
void wf_dovecot_settings_free(WfDovecotSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfDovecotSettings, wf_dovecot_settings_free)

/* Returns a setting's value, or "" if it is not set. A setting inside a section has a name such as
 * "namespace inbox/location", except that those in Dovecot 2.3's "plugin" go by their own names. */
const char *wf_dovecot_setting(const WfDovecotSettings *settings, const char *name);

/* Whether any setting has this value. */
gboolean wf_dovecot_uses_value(const WfDovecotSettings *settings, const char *value);

/* Whether a list, such as mail_plugins, has the word. */
gboolean wf_dovecot_list_has(const WfDovecotSettings *settings, const char *name, const char *word);

/* Whether sieve_extensions takes away one of the extensions that Dovecot offers by default. */
gboolean wf_dovecot_withholds_extension(const WfDovecotSettings *settings, const char *extension);

/* Looks for a word that is in the site-wide list but missing from this protocol's. Returns a new
 * copy of it, or NULL. */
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
