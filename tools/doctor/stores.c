/* Checks the store directory, and then each store, in a process of its own in case it is
 * damaged. */
#include "tools/doctor/checks.h"

#include "learner/account.h"
#include "learner/address.h"
#include "learner/judge.h"
#include "learner/own-script.h"
#include "learner/status.h"
#include "learner/users.h"
#include "tools/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define STORE_SECONDS 60

/* Moves are learned within a minute. */
#define MOVES_LATE_SECONDS ((gint64)15 * 60)

/* The exit status by which a child process says that it has already reported a problem. It is one
 * that no library is likely to pass to exit(). */
#define REPORTED 3

static char *restore_fix(const char *name)
{
    g_autofree char *quoted = g_shell_quote(name);
    return WF_FIX("whyfolder users remove %s; then restore a backup, or import the mail again",
                  quoted);
}

static gboolean check_file(WfChecks *checks, const char *store, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return TRUE; /* it has just gone, or opening the store will tell */
    g_autofree char *quoted = g_shell_quote(store);
    g_autofree char *account = wf_checks_user_name(checks->account);
    guint before = checks->problems;
    if (status.st_uid != checks->account)
        wf_checks_problem(checks, WF_FIX("chown -R %s: %s", account, quoted),
                          "%s does not belong to %s.", path, account);
    else if ((status.st_mode & (S_IRUSR | S_IWUSR)) != (S_IRUSR | S_IWUSR))
        wf_checks_problem(checks, WF_FIX("chmod -R u+rwX %s", quoted),
                          "%s cannot read and write %s.", account, path);
    else if (g_str_equal(store, path) && status.st_mode & (S_IRWXG | S_IRWXO))
        wf_checks_problem(checks, WF_FIX("chmod -R go= %s", quoted),
                          "%s is open to other users, and holds the text of mail.", path);
    return checks->problems == before;
}

static gboolean check_files(WfChecks *checks, const char *name)
{
    g_autofree char *store = wf_address_store_path(checks->call->settings, name);
    gboolean good = check_file(checks, store, store);
    g_autoptr(GDir) directory = g_dir_open(store, 0, NULL);
    for (const char *entry; good && directory && (entry = g_dir_read_name(directory));) {
        g_autofree char *path = g_build_filename(store, entry, NULL);
        good = check_file(checks, store, path);
    }
    return good;
}

/* Does what the milter and `status` do, with no more rights than the milter has. */
static WfMailboxStatus *try_store(const WfSettings *settings, const char *name, GError **error)
{
    static const char text[] = "From: doctor@example.org\nSubject: A probe\n\nIs all well?\n";
    if (!wf_account_assume(settings, FALSE, error))
        return NULL;
    g_autoptr(WfMailbox) mailbox = wf_mailbox_open(settings, name, WF_OPEN_READ, error);
    g_autoptr(WfJudge) judge = wf_judge_new();
    g_autoptr(GBytes) message = g_bytes_new_static(text, sizeof text - 1);
    g_autoptr(WfVerdict) verdict =
        mailbox ? wf_judge_message(judge, mailbox, message, error) : NULL;
    return verdict ? wf_status(mailbox, error) : NULL;
}

static void report_status(WfChecks *checks, const char *name, const WfMailboxStatus *status)
{
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    if (status->moves_waiting && now - status->waiting_since > MOVES_LATE_SECONDS) {
        g_autofree char *quoted = g_shell_quote(name);
        g_autofree char *since = wf_time_text(status->waiting_since);
        wf_checks_problem(
            checks, WF_FIX("whyfolder --user %s moves; the mail log says what failed", quoted),
            "%s: moves have been waiting to be learned since %s.", name, since);
        return;
    }
    g_autofree char *when = status->learned_from ? wf_time_text(status->learned_at) : NULL;
    wf_checks_fine(checks, "%s: %u example%s, filing %s, last learned %s.", name, status->examples,
                   wf_plural(status->examples), status->filing ? "on" : "off",
                   when ? when : "never");
}

/* The user's Sieve script may have changed since they turned filing on. */
static void check_own_script(WfChecks *checks, const char *name)
{
    g_autoptr(WfMailbox) mailbox =
        wf_mailbox_open(checks->call->settings, name, WF_OPEN_READ, NULL);
    g_auto(WfOverrides) overrides = {0};
    if (!mailbox || !wf_own_script_overrides(mailbox, NULL, &overrides, NULL) ||
        overrides.rules->len + overrides.tests->len == 0)
        return;
    g_autofree char *quoted = g_shell_quote(name);
    wf_checks_problem(
        checks, WF_FIX("whyfolder --user %s filing on, which says what to do", quoted),
        "%s: filing moves mail that their own Sieve script keeps in the inbox.", name);
}

G_GNUC_NORETURN static void be_the_child(WfChecks *checks, const char *name)
{
    alarm(STORE_SECONDS);
    checks->problems = 0;
    GError *error = NULL;
    WfMailboxStatus *status = try_store(checks->call->settings, name, &error);
    if (status)
        report_status(checks, name, status);
    else if (g_error_matches(error, WF_ERROR, WF_ERROR_DAMAGED))
        wf_checks_problem(checks, restore_fix(name), "%s: %s", name, error->message);
    else
        wf_checks_problem(checks, WF_FIX("see that the store's owner can reach and use that path"),
                          "%s: %s", name, error->message);
    if (status && status->filing)
        check_own_script(checks, name);
    _exit(checks->problems ? REPORTED : 0);
}

static void check_store(WfChecks *checks, const char *name)
{
    pid_t child = fork();
    if (child == 0)
        be_the_child(checks, name);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        wf_checks_problem(checks, WF_FIX("try again"), "%s: cannot start a process: %s.", name,
                          g_strerror(errno));
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        wf_checks_problem(checks, restore_fix(name), "%s: the store gave no answer in %d seconds.",
                          name, STORE_SECONDS);
    else if (WIFEXITED(status) && WEXITSTATUS(status) == REPORTED)
        checks->problems++;
    else if (status != 0)
        wf_checks_problem(checks, restore_fix(name), "%s: the store crashes its reader.", name);
    else if (!checks->mailbox)
        checks->mailbox = g_strdup(name);
}

static void check_directory(WfChecks *checks, const char *path)
{
    struct stat status;
    g_autofree char *quoted = g_shell_quote(path);
    if (stat(path, &status) == 0 && status.st_mode & S_IWOTH)
        wf_checks_problem(checks, WF_FIX("chmod 700 %s", quoted), "Anybody can write in %s.", path);
}

void wf_check_stores(WfChecks *checks)
{
    const WfSettings *settings = checks->call->settings;
    checks->check = "stores";
    check_directory(checks, settings->store);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) names = wf_users_list(settings, &error);
    if (!names)
        wf_checks_problem(checks,
                          WF_FIX("correct the setting store, or the directory's permissions"), "%s",
                          error->message);
    else if (!*names)
        wf_checks_note(checks,
                       "Nobody is enrolled in %s. \"whyfolder import\" enrols you, and "
                       "\"whyfolder users add\" a server's users.",
                       settings->store);
    for (GStrv name = names; name && *name; name++)
        if (check_files(checks, *name))
            check_store(checks, *name);
}
