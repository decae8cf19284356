/* Whether Dovecot and whyfolder agree on the mail user and on the separator. */
#include "tools/doctor/dovecot.h"

#include "learner/namespaces.h"

#include <pwd.h>

#define USUAL_CONFIGS "/etc/dovecot/dovecot.conf", "/usr/local/etc/dovecot/dovecot.conf"

static char *ask(const WfChecks *checks, const char *program, const char *const *words,
                 GError **error)
{
    const char *config = checks->call->settings->dovecot_config;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, config ? "-c" : NULL, config, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return wf_checks_ask((const char *const *)argv, error);
}

char *wf_checks_doveconf(const WfChecks *checks, const char *protocol, const char *name)
{
    g_autofree char *filter = g_strconcat("protocol=", protocol, NULL);
    char *value = ask(checks, "doveconf", (const char *[]){"-f", filter, "-h", name, NULL}, NULL);
    return value ? value : g_strdup("");
}

static char *user_field(const WfChecks *checks, const char *field, GError **error)
{
    return ask(checks, "doveadm",
               (const char *[]){"user", "-f", field, "--", checks->mailbox, NULL}, error);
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

/* A namespace that names no separator has that of the way its mail is stored. */
static void check_separator(WfChecks *checks)
{
    const WfSettings *settings = checks->call->settings;
    g_autofree char *own = wf_checks_doveconf(checks, "imap", "namespace/inbox/location");
    g_autofree char *users = !*own && checks->mailbox ? user_field(checks, "mail", NULL) : NULL;
    g_autofree char *usual = wf_checks_doveconf(checks, "imap", "mail_location");
    const char *location = *own ? own : users && *users ? users : usual;
    gboolean dotted = strstr(location, "LAYOUT=maildir++") ||
                      (g_str_has_prefix(location, "maildir:") && !strstr(location, "LAYOUT="));

    char implied[] = {dotted ? '.' : *location ? '/' : '\0', '\0'};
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

static gboolean is_set_up(const WfSettings *settings)
{
    gboolean found = settings->dovecot_config != NULL;
    for (const char *const *path = (const char *[]){USUAL_CONFIGS, NULL}; *path; path++)
        found = found || g_file_test(*path, G_FILE_TEST_EXISTS);
    g_autofree char *program = g_find_program_in_path("doveconf");
    return found && program;
}

gboolean wf_check_dovecot(WfChecks *checks)
{
    if (!is_set_up(checks->call->settings))
        return FALSE;
    checks->check = "dovecot";
    g_autoptr(GError) error = NULL;
    g_autofree char *all = ask(checks, "doveconf", (const char *[]){"-n", NULL}, &error);
    if (!all) {
        wf_checks_problem(checks, WF_FIX("correct Dovecot's settings"), "doveconf fails: %s",
                          error->message);
    } else if (strstr(all, "\ndovecot_config_version = ")) {
        wf_checks_note(checks, "This Dovecot is 2.4 or later, whose settings are not checked.");
    } else {
        gboolean runs_as_account = check_mail_user(checks);
        check_separator(checks);
        checks->check = "sieve";
        wf_check_filing_hooks(checks);
        wf_check_moves_hook(checks, runs_as_account);
    }
    return TRUE;
}
