#include "tools/each-user.h"

#include "learner/account.h"
#include "learner/address.h"
#include "learner/refile.h"
#include "learner/users.h"
#include "tools/flush.h"
#include "tools/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <sysexits.h>
#include <unistd.h>

/* A damaged store can make its reader hang, so each user's job has a time limit. An import that is
 * cut short goes on next time. */
#define TURN_SECONDS 3600

gboolean wf_each_user_prepare(WfCall *call, gboolean enrolling, GError **error)
{
    if (call->user)
        return wf_fail(error, WF_ERROR_USAGE, "name users after this command, not with --user");
    call->settings = wf_settings_load(call->config, call->store, error);
    return call->settings && (!enrolling || wf_account_create_store(call->settings, error));
}

GStrv wf_each_user_names(const WfCall *call, char **addresses, GError **error)
{
    if (!*addresses)
        return wf_users_list(call->settings, error);
    g_auto(GStrv) names = g_new0(char *, g_strv_length(addresses) + 1);
    for (guint i = 0; addresses[i]; i++) {
        names[i] = wf_address_mailbox(call->settings, addresses[i], error);
        if (!names[i])
            return NULL;
    }
    return g_steal_pointer(&names);
}

static void complain(WfCall *call, const char *name, GError **error)
{
    g_prefix_error(error, "%s: ", name);
    wf_call_complain(call, *error);
}

static gboolean run_job(const WfUserJob *job, const WfTurn *turn, GError **error)
{
    if (turn->call->mailbox)
        wf_user_mail_use_doveadm(turn->call->mailbox, turn->doveadm);
    return job->run(turn, error);
}

static int take_turn(const char *name, const WfUserJob *job, const WfTurn *turn)
{
    WfCall *call = turn->call;
    g_autoptr(GError) error = NULL;
    alarm(TURN_SECONDS);
    if (turn->doveadm)
        wf_doveadm_attach(turn->doveadm);
    call->status = 0;
    call->user = g_strdup(name);
    if (wf_account_assume(call->settings, TRUE, &error) &&
        wf_call_prepare(call, job->needs, &error) && run_job(job, turn, &error))
        wf_flush_output(&error);
    wf_progress_end();
    if (error)
        complain(call, name, &error);
    g_clear_pointer(&call->mailbox, wf_mailbox_free);
    return call->status;
}

/* Returns the exit status. */
static int run_child(WfCall *call, const char *name, const WfUserJob *job, int file, GError **error)
{
    g_autoptr(WfDoveadm) doveadm =
        job->uses_doveadm ? wf_doveadm_new(call->settings, name, error) : NULL;
    if (job->uses_doveadm && !doveadm)
        return EX_OSERR;
    fflush(stdout);
    pid_t child = fork();
    if (child == 0)
        exit(take_turn(name, job, &(WfTurn){call, doveadm, file}));
    if (child > 0 && doveadm)
        wf_doveadm_serve(doveadm);

    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        wf_fail_errno(error, errno, "cannot start a process");
    else if (WIFEXITED(status))
        return WEXITSTATUS(status);
    else if (WTERMSIG(status) == SIGPIPE)
        wf_end_unread();
    else if (WTERMSIG(status) == SIGALRM)
        wf_fail(error, WF_ERROR_BUSY, "gave up after %d seconds", TURN_SECONDS);
    else
        wf_fail(error, WF_ERROR_DAMAGED,
                "its process died (%s); if that goes on, remove the user and restore a backup",
                g_strsignal(WTERMSIG(status)));
    return EX_OSERR;
}

gboolean wf_each_user_run(WfCall *call, const char *name, const WfUserJob *job, int file)
{
    g_autoptr(GError) error = NULL;
    int status = run_child(call, name, job, file, &error);
    if (error)
        complain(call, name, &error);
    else if (!call->status)
        call->status = status;
    return status == 0;
}
