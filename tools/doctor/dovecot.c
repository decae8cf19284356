/* Whether Dovecot and whyfolder agree on the mail user and on the separator. */
#include "tools/doctor/dovecot.h"

#include "learner/doveadm.h"
#include "learner/namespaces.h"

#include <pwd.h>
#include <unistd.h>

char *wf_dovecot_setup_fix(const WfChecks *checks, const char *option)
{
    const char *config = checks->call->settings->dovecot_config;
    g_autofree char *quoted = config ? g_shell_quote(config) : NULL;
    return WF_FIX(WF_DOVECOT_SETUP "%s%s%s; doveadm reload", option, config ? " --config " : "",
                  config ? quoted : "");
}

static char *user_field(const WfChecks *checks, const char *field, GError **error)
{
    return wf_dovecot_ask(checks, "doveadm",
                          (const char *[]){"user", "-f", field, "--", checks->mailbox, NULL},
                          error);
}

/* Whether Dovecot works on the first mailbox as the service account, as far as we can tell. */
static gboolean check_mail_user(WfChecks *checks)
{
    if (!checks->mailbox)
        return TRUE;
    g_autoptr(GError) error = NULL;
    g_autofree char *uid = user_field(checks, "uid", &error);
    if (!uid) {
        wf_checks_problem(checks,
                          WF_FIX("start Dovecot, and enrol users by the names that it knows"),
                          "doveadm cannot look up %s: %s", checks->mailbox, error->message);
        return TRUE;
    }
    const struct passwd *entry = getpwnam(uid);
    uid_t number = entry ? entry->pw_uid : (uid_t)g_ascii_strtoull(uid, NULL, 10);
    if (number == checks->account)
        return TRUE;
    g_autofree char *user = wf_checks_user_name(number);
    if (g_str_equal(user, checks->mailbox))
        return FALSE;
    g_autofree char *store = g_shell_quote(checks->call->settings->store);
    wf_checks_problem(checks,
                      WF_FIX("chown -R %s: %s; make the setting account, if there is one, agree; "
                             "and restart the milter",
                             user, store),
                      "Dovecot delivers as %s, who cannot open the stores.", user);
    return TRUE;
}

/* Returns a new copy of a setting that says how mail is stored. The inbox's namespace has the first
 * say, then the user database, and then the site-wide setting. */
static char *storage_setting(const WfChecks *checks, const WfDovecotSettings *imap,
                             const char *in_namespace, const char *field, const char *name)
{
    g_autofree char *path = g_strconcat("namespace inbox/", in_namespace, NULL);
    const char *own = wf_dovecot_setting(imap, path);
    g_autofree char *users = !*own && checks->mailbox ? user_field(checks, field, NULL) : NULL;
    return g_strdup(*own ? own : users && *users ? users : wf_dovecot_setting(imap, name));
}

/* If a namespace sets no separator, Dovecot uses the one that goes with the mail's storage format.
 * Returns that separator, or '\0' if the settings leave the format for Dovecot to detect. */
static char implied_separator(const WfChecks *checks, const WfDovecotSettings *imap)
{
    if (*wf_dovecot_setting(imap, "dovecot_config_version")) {
        const char *name = "mailbox_list_layout";
        g_autofree char *layout = storage_setting(checks, imap, name, name, name);
        name = "mail_driver";
        g_autofree char *driver = storage_setting(checks, imap, name, name, name);
        if (*layout)
            return g_ascii_strcasecmp(layout, "maildir++") == 0 ? '.' : '/';
        return g_str_equal(driver, "maildir") ? '.' : *driver ? '/' : '\0';
    }
    g_autofree char *location = storage_setting(checks, imap, "location", "mail", "mail_location");
    gboolean dotted = strstr(location, "LAYOUT=maildir++") ||
                      (g_str_has_prefix(location, "maildir:") && !strstr(location, "LAYOUT="));
    return dotted ? '.' : *location ? '/' : '\0';
}

static void check_separator(WfChecks *checks, const WfDovecotSettings *imap)
{
    const WfSettings *settings = checks->call->settings;
    char implied[] = {implied_separator(checks, imap), '\0'};
    WfSettings theirs = {.separator = implied, .dovecot_config = settings->dovecot_config};
    g_autoptr(WfNamespaces) namespaces = wf_namespaces_load(&theirs, NULL);
    if (!namespaces || !namespaces->separator)
        wf_checks_note(checks, "Dovecot's settings do not tell its separator.");
    else if (namespaces->separator == *settings->separator)
        wf_checks_fine(checks, "Dovecot's separator is \"%s\", like ours.", settings->separator);
    else
        wf_checks_problem(checks,
                          WF_FIX("set separator = %c in %s, and restart the milter",
                                 namespaces->separator, settings->path),
                          "Dovecot's separator is \"%c\" and ours is \"%s\", so mail for nested "
                          "folders stays in the inbox.",
                          namespaces->separator, settings->separator);
}

static void check_submission_host(WfChecks *checks, const WfDovecotSettings *delivery)
{
    if (*wf_dovecot_setting(delivery, "submission_host"))
        wf_checks_problem(checks,
                          WF_FIX("remove submission_host from Dovecot's settings, and see that "
                                 "sendmail_path names a command that sends mail; doveadm reload"),
                          "Dovecot's submission_host is set, so mail that a Sieve script redirects "
                          "or rejects can leave with our headers, which name the user's folders.");
}

/* Mail comes by LMTP, unless this Dovecot has none. */
static WfDovecotSettings *load_delivery(const WfChecks *checks, GError **error)
{
    g_autofree char *protocols =
        wf_dovecot_ask(checks, "doveconf", (const char *[]){"-h", "protocols", NULL}, error);
    if (!protocols)
        return NULL;
    return wf_dovecot_settings_load(checks, strstr(protocols, "lmtp") ? "lmtp" : "lda", error);
}

gboolean wf_check_dovecot(WfChecks *checks)
{
    g_autofree char *program = g_find_program_in_path("doveconf");
    if (!program || !wf_dovecot_is_configured(checks->call->settings))
        return FALSE;
    checks->check = "dovecot";
    g_autoptr(GError) error = NULL;
    g_autoptr(WfDovecotSettings) delivery = load_delivery(checks, &error);
    g_autoptr(WfDovecotSettings) imap =
        delivery ? wf_dovecot_settings_load(checks, "imap", &error) : NULL;
    if (!imap) {
        wf_checks_problem(
            checks, WF_FIX("%s", geteuid() ? "run this as root" : "correct Dovecot's settings"),
            "doveconf fails: %s", error->message);
        return TRUE;
    }
    gboolean runs_as_account = check_mail_user(checks);
    check_separator(checks, imap);
    check_submission_host(checks, delivery);
    checks->check = "sieve";
    wf_check_filing_hooks(checks, delivery, runs_as_account);
    wf_check_moves_hook(checks, imap, runs_as_account);
    wf_check_displaced(checks, delivery, imap);
    wf_check_userdb(checks, delivery);
    return TRUE;
}
