/* Dovecot's user database can override any setting for one user, and doveconf does not show that.
 */
#include "learner/users.h"
#include "tools/doctor/dovecot.h"

static gboolean overrides_ours(const WfDovecotSettings *delivery, const char *name,
                               const char *value)
{
    if (g_str_equal(name, "submission_host"))
        return *value != '\0';
    const char *ours = wf_dovecot_setting(delivery, name);
    if (g_str_equal(name, "sendmail_path"))
        return strstr(ours, "/whyfolder-send ") && !strstr(value, "/whyfolder-send ");
    return g_str_has_prefix(name, "sieve_") && strstr(ours, "/whyfolder") &&
           !g_str_equal(ours, value);
}

static void report(WfChecks *checks, const char *user, const char *name)
{
    g_autofree char *setup = wf_dovecot_setup_fix(checks, "");
    if (!g_str_has_prefix(name, "sieve_"))
        wf_checks_problem(checks, WF_FIX("stop the user database from returning %s", name),
                          "Dovecot's user database sets %s for %s, so mail that a Sieve script "
                          "redirects or rejects can leave with our headers.",
                          name, user);
    else if (g_str_has_suffix(name, "_dir"))
        wf_checks_problem(
            checks,
            WF_FIX("set %s in Dovecot's settings instead of the user database; then %s", name,
                   setup),
            "Dovecot's user database sets %s for %s, so Dovecot does not find our program.", name,
            user);
    else
        wf_checks_problem(checks,
                          WF_FIX("set %s to an empty directory in Dovecot's own settings, so that "
                                 "our script gets the next number; then %s",
                                 name, setup),
                          "Dovecot's user database sets %s for %s, which replaces our script, so "
                          "their mail is not sorted as it should be.",
                          name, user);
}

/* A setting is reported for one user only, since the database may return it for thousands. Returns
 * FALSE if the database cannot be asked, which other checks have already reported. */
static gboolean check_user(WfChecks *checks, const WfDovecotSettings *delivery, const char *user,
                           GHashTable *reported)
{
    g_autofree char *fields =
        wf_dovecot_ask(checks, "doveadm", (const char *[]){"user", "--", user, NULL}, NULL);
    if (!fields) {
        g_autoptr(GError) error = NULL;
        g_free(wf_users_find(checks->call->settings, user, &error));
        return !error || g_error_matches(error, WF_ERROR, WF_ERROR_NO_USER);
    }
    g_auto(GStrv) lines = g_strsplit(fields, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        char *name = *line + (g_str_has_prefix(*line, "plugin/") ? strlen("plugin/") : 0);
        char *tab = strchr(name, '\t');
        if (tab)
            *tab = '\0';
        if (overrides_ours(delivery, name, tab ? tab + 1 : "") &&
            g_hash_table_add(reported, g_strdup(name)))
            report(checks, user, name);
    }
    return TRUE;
}

void wf_check_userdb(WfChecks *checks, const WfDovecotSettings *delivery)
{
    g_autoptr(GHashTable) reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) users = wf_users_list(checks->call->settings, NULL);
    for (GStrv user = users; user && *user; user++)
        if (!check_user(checks, delivery, *user, reported))
            return;
}
