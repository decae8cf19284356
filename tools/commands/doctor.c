#include "learner/account.h"
#include "learner/base/settings-defaults.h"
#include "tools/commands.h"
#include "tools/doctor/checks.h"
#include "tools/output.h"

#include <sysexits.h>
#include <unistd.h>

/* Only root has an identity to give up, and keeps it here: the children that open stores do not. */
static gboolean check_settings(WfExam *exam)
{
    WfCall *call = exam->call;
    exam->check = "settings";
    g_autoptr(GError) error = NULL;
    call->settings = wf_settings_load(call->config, call->store, &error);
    if (!call->settings || !wf_account_find(call->settings, &exam->account, &error))
        wf_exam_problem(exam, WF_FIX("correct that; see whyfolder.conf(5)"), "%s", error->message);
    else if (geteuid() != 0 && !wf_account_assume(call->settings, FALSE, &error))
        wf_exam_problem(exam, WF_FIX("run this as root"), "%s", error->message);
    else if (call->settings->path)
        wf_exam_fine(exam, "The settings in %s are good.", call->settings->path);
    return error == NULL;
}

static gboolean is_server(const WfCall *call)
{
    const WfSettings *settings = call->settings;
    return settings->path && !call->store &&
           (!call->config || settings->account ||
            !strstr(settings->socket, WF_DEFAULT_SOCKET_DIRECTORY "/"));
}

static void check_server(WfExam *exam)
{
    const char *address = exam->call->settings->socket;
    const char *socket =
        *address != '/' && strchr(address, ':') ? strchr(address, ':') + 1 : address;
    if (exam->account == 0)
        wf_exam_note(exam, "The stores are root's, so the milter reads mail as root. Give their "
                           "directory to the mail user, or to an account of its own.");
    gboolean has_dovecot = wf_exam_dovecot(exam);
    if (!has_dovecot) {
        exam->check = "dovecot";
        wf_exam_note(exam, "There is no Dovecot here, so filing is not checked.");
    }
    if (exam->self_served) {
        exam->check = "milter";
        wf_exam_note(exam, "Dovecot decides every message itself, so the milter is not checked.");
        return;
    }
    if (!wf_exam_postfix(exam, socket) && !wf_exam_sendmail(exam, socket) && has_dovecot)
        wf_exam_problem(exam,
                        WF_FIX("set trust_headers to \"no\" in whyfolder-decide.sieve, and run "
                               "sievec on it"),
                        "There is no Postfix or Sendmail here to drop forged headers, yet Dovecot "
                        "trusts them.");
    wf_exam_milter(exam, socket);
}

static gboolean run(WfCall *call, G_GNUC_UNUSED GError **error)
{
    WfExam exam = {.call = call};
    if (check_settings(&exam)) {
        wf_exam_stores(&exam);
        if (is_server(call)) {
            check_server(&exam);
        } else {
            exam.check = "settings";
            wf_exam_note(&exam, "These are not a server's settings, so no mail server is checked.");
        }
    }
    g_free(exam.mailbox);
    if (exam.problems)
        call->status = EX_CONFIG;
    if (!call->json && exam.problems)
        wf_say("Found %u problem%s.", exam.problems, wf_plural(exam.problems));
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
