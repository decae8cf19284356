/* Whether Dovecot and whyfolder agree on the mail user and on the separator. */
#include "tools/doctor/dovecot.h"

#include "learner/namespaces.h"

#include <pwd.h>

#define USUAL_CONFIGS "/etc/dovecot/dovecot.conf", "/usr/local/etc/dovecot/dovecot.conf"

static char *ask(const WfExam *exam, const char *program, const char *const *words, GError **error)
{
    const char *config = exam->call->settings->dovecot_config;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, config ? "-c" : NULL, config, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return wf_exam_ask((const char *const *)argv, error);
}

char *wf_exam_doveconf(const WfExam *exam, const char *protocol, const char *name)
{
    g_autofree char *filter = g_strconcat("protocol=", protocol, NULL);
    char *value = ask(exam, "doveconf", (const char *[]){"-f", filter, "-h", name, NULL}, NULL);
    return value ? value : g_strdup("");
}

static char *user_field(const WfExam *exam, const char *field, GError **error)
{
    return ask(exam, "doveadm", (const char *[]){"user", "-f", field, "--", exam->mailbox, NULL},
               error);
}

/* Whether Dovecot works on the first mailbox as the service account, as far as we can tell. */
static gboolean check_mail_user(WfExam *exam)
{
    if (!exam->mailbox)
        return TRUE;
    g_autoptr(GError) error = NULL;
    g_autofree char *uid = user_field(exam, "uid", &error);
    if (!uid) {
        wf_exam_problem(exam, WF_FIX("start Dovecot, and enrol users by the names that it knows"),
                        "doveadm cannot look up %s: %s", exam->mailbox, error->message);
        return TRUE;
    }
    const struct passwd *entry = getpwnam(uid);
    uid_t number = entry ? entry->pw_uid : (uid_t)g_ascii_strtoull(uid, NULL, 10);
    if (number == exam->account)
        return TRUE;
    g_autofree char *user = wf_exam_user_name(number);
    if (g_str_equal(user, exam->mailbox))
        return FALSE;
    g_autofree char *store = g_shell_quote(exam->call->settings->store);
    wf_exam_problem(exam,
                    WF_FIX("chown -R %s: %s; make the setting account, if there is one, agree; "
                           "and restart the milter",
                           user, store),
                    "Dovecot delivers as %s, who cannot open the stores.", user);
    return TRUE;
}

/* A namespace that names no separator has that of the way its mail is stored. */
static void check_separator(WfExam *exam)
{
    const WfSettings *settings = exam->call->settings;
    g_autofree char *own = wf_exam_doveconf(exam, "imap", "namespace/inbox/location");
    g_autofree char *users = !*own && exam->mailbox ? user_field(exam, "mail", NULL) : NULL;
    g_autofree char *usual = wf_exam_doveconf(exam, "imap", "mail_location");
    const char *location = *own ? own : users && *users ? users : usual;
    gboolean dotted = strstr(location, "LAYOUT=maildir++") ||
                      (g_str_has_prefix(location, "maildir:") && !strstr(location, "LAYOUT="));

    char implied[] = {dotted ? '.' : *location ? '/' : '\0', '\0'};
    WfSettings theirs = {.separator = implied, .dovecot_config = settings->dovecot_config};
    g_autoptr(WfNamespaces) namespaces = wf_namespaces_load(&theirs, NULL);
    if (!namespaces || !namespaces->separator)
        wf_exam_note(exam, "Dovecot's settings do not tell its separator.");
    else if (namespaces->separator == *settings->separator)
        wf_exam_fine(exam, "Dovecot's separator is \"%s\", like ours.", settings->separator);
    else
        wf_exam_problem(exam,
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

gboolean wf_exam_dovecot(WfExam *exam)
{
    if (!is_set_up(exam->call->settings))
        return FALSE;
    exam->check = "dovecot";
    g_autoptr(GError) error = NULL;
    g_autofree char *all = ask(exam, "doveconf", (const char *[]){"-n", NULL}, &error);
    if (!all) {
        wf_exam_problem(exam, WF_FIX("correct Dovecot's settings"), "doveconf fails: %s",
                        error->message);
    } else if (strstr(all, "\ndovecot_config_version = ")) {
        wf_exam_note(exam, "This Dovecot is 2.4 or later, whose settings are not checked.");
    } else {
        gboolean runs_as_account = check_mail_user(exam);
        check_separator(exam);
        exam->check = "sieve";
        wf_exam_filing_hooks(exam);
        wf_exam_moves_hook(exam, runs_as_account);
    }
    return TRUE;
}
