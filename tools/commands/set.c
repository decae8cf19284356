#include "learner/feedback.h"
#include "learner/refile.h"
#include "learner/status.h"
#include "learner/watch.h"
#include "tools/commands.h"
#include "tools/output.h"

/* Only the site's own mail is looked at, since an IMAP account would ask for its password. */
static void say_who_files(WfCall *call)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(WfSource) source = call->settings->mail_path
                                     ? wf_user_mail_open(call->mailbox, WF_MAIL_SERVERS_OWN, NULL)
                                     : NULL;
    if (source && !wf_watch_check(source, &problem))
        wf_say_wrapped("", "Nothing will be filed now: %s. To go back: whyfolder set when arrival",
                       problem->message);
    else
        wf_say_wrapped("", "Nothing moves on arrival now. With filing on, \"whyfolder watch\" or "
                           "the server's timer files mail a day after you have read it, and so "
                           "does \"whyfolder sort --move\".");
}

static gboolean show(WfCall *call, const char *only, GError **error)
{
    g_autoptr(WfMailboxStatus) status = wf_status(call->mailbox, error);
    for (guint i = 0; status && i < status->options->len; i++) {
        const WfOptionStatus *option = &g_array_index(status->options, WfOptionStatus, i);
        if (only && !g_str_equal(only, option->name))
            continue;
        if (call->json)
            wf_print_json(json_pack("{ssss}", "name", option->name, "value", option->value));
        else
            wf_say("%-13s%s", option->name, option->value);
    }
    if (status && status->once_read && !call->json && g_strcmp0(only, "when") == 0)
        say_who_files(call);
    return status != NULL;
}

static gboolean run(WfCall *call, GError **error)
{
    if (call->count == 0)
        return wf_call_prepare(call, WF_NEEDS_READ, error) && show(call, NULL, error);
    if (call->count == 1)
        return wf_fail(error, WF_ERROR_USAGE, "usage: whyfolder set [NAME VALUE]");
    return wf_call_prepare(call, WF_NEEDS_ENROL, error) &&
           wf_set_option(call->mailbox, call->args[0], call->args[1], call->preview, error) &&
           (call->preview || show(call, call->args[0], error));
}

const WfCommand wf_command_set = {
    .name = "set",
    .arguments = "[NAME VALUE]",
    .summary = "Show or change your mailbox's options",
    .details = "boldness  careful|normal|bold, or the confidence that filing takes, as 0.95\n"
               "when      arrival|read: file mail as it comes, or a day after you have read it\n"
               "summary   daily|weekly|off: a message that lists the unread mail that was filed\n"
               "language  the one that most of your mail is in, as german; or none\n"
               "threads   on|off: whether a reply follows its conversation\n"
               "method    see \"whyfolder method\"; bayes-delta and bayes-theta tune bayes\n"
               "The value \"default\" takes your choice back.",
    .example = "whyfolder set boldness careful",
    .most = 2,
    .json = TRUE,
    .dry_run = TRUE,
    .run = run,
};
