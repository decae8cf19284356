#include "learner/account.h"
#include "tools/commands.h"
#include "tools/doctor/dovecot.h"
#include "tools/output.h"

#include <sysexits.h>
#include <unistd.h>

/* This process stays root, if it is root. Only the children that open stores give that up. */
static gboolean check_settings(WfChecks *checks)
{
    WfCall *call = checks->call;
    checks->check = "settings";
    g_autoptr(GError) error = NULL;
    call->settings = wf_settings_load(call->config, call->store, &error);
    if (!call->settings || !wf_account_find(call->settings, &checks->account, &error))
        wf_checks_problem(checks, WF_FIX("correct that; see whyfolder.conf(5)"), "%s",
                          error->message);
    else if (geteuid() != 0 && !wf_account_assume(call->settings, FALSE, &error))
        wf_checks_problem(checks, WF_FIX("run this as root"), "%s", error->message);
    else if (call->settings->path)
        wf_checks_fine(checks, "The settings in %s are good.", call->settings->path);
    return error == NULL;
}

static gboolean is_server(const WfCall *call)
{
    const WfSettings *settings = call->settings;
    return settings->path && !call->store &&
           (!call->config || settings->account ||
            !strstr(settings->socket, WF_DEFAULT_SOCKET_DIRECTORY "/"));
}

static void check_server(WfChecks *checks)
{
    const char *address = checks->call->settings->socket;
    const char *socket =
        *address != '/' && strchr(address, ':') ? strchr(address, ':') + 1 : address;
    if (checks->account == 0)
        wf_checks_note(checks,
                       "The stores are root's, so the milter reads mail as root. Give their "
                       "directory to the mail user, or to an account of its own.");
    checks->has_dovecot = wf_check_dovecot(checks);
    if (!checks->has_dovecot) {
        checks->check = "dovecot";
        wf_checks_note(checks, "There is no Dovecot here, so filing is not checked.");
    }
    if (checks->self_served) {
        checks->check = "milter";
        wf_checks_note(checks,
                       "Dovecot decides every message itself, so the milter is not checked.");
        return;
    }
    if (!wf_check_postfix(checks, socket) && !wf_check_sendmail(checks, socket) &&
        checks->has_dovecot)
        wf_checks_problem(
            checks, wf_dovecot_setup_fix(checks, " --no-milter"),
            "There is no Postfix or Sendmail here to drop forged headers, yet Dovecot "
            "trusts them.");
    wf_check_milter(checks, socket);
}

static gboolean run(WfCall *call, G_GNUC_UNUSED GError **error)
{
    WfChecks checks = {.call = call};
    if (check_settings(&checks)) {
        wf_check_stores(&checks);
        if (is_server(call)) {
            wf_check_users(&checks);
            check_server(&checks);
        } else {
            checks.check = "settings";
            wf_checks_note(&checks,
                           "These are not a server's settings, so no mail server is checked.");
        }
    }
    g_free(checks.mailbox);
    if (checks.problems)
        call->status = EX_CONFIG;
    if (!call->json && checks.problems)
        wf_say("Found %u problem%s.", checks.problems, wf_plural(checks.problems));
    else if (!call->json)
        wf_say("Found no problem.");
    return TRUE;
}

const WfCommand wf_command_doctor = {
    .name = "doctor",
    .summary = "Check the set-up, and say how to fix what is wrong",
    .details = "It checks the settings and each store. On a server, run it as root: it also\n"
               "sends the milter a probe, and checks Postfix or Sendmail, and Dovecot. It\n"
               "changes nothing. The exit status is 78 if it finds a problem.",
    .example = "whyfolder doctor",
    .json = TRUE,
    .run = run,
};
