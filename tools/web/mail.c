#include "tools/web/mail.h"

#include "learner/import.h"
#include "learner/refile.h"
#include "tools/output.h"

WfSource *wf_mail_open(WfRequest *request, GError **error)
{
    if (request->mail)
        return request->mail;
    gboolean personal = request->site->owner != NULL;
    g_autoptr(GError) problem = NULL;
    request->mail = wf_user_mail_open(
        request->mailbox, personal ? WF_MAIL_ANY_IMPORT : WF_MAIL_SERVERS_OWN, &problem);
    if (request->mail)
        return request->mail;
    /* The details name the server's files, which are for its administrator alone. */
    if (!personal)
        wf_warn("cannot reach the mail of %s: %s", request->visitor.mailbox, problem->message);
    wf_fail(error, WF_ERROR_NO_INPUT, "your mailbox cannot be reached: %s",
            personal ? problem->message : "your administrator will find the cause in the log");
    return NULL;
}

/* The paths that a job is to read. They are those named on the command line, if any. Otherwise the
 * list is empty where `users import` can find the mail itself, by mail_path or through Dovecot. One
 * person's page falls back on what they imported last. NULL means that no mail is known. */
static GStrv paths_for(const WfRequest *request)
{
    const WfSite *site = request->site;
    if (*site->mail)
        return g_strdupv(site->mail);
    /* On a server, a place that was once imported may since have become another user's. */
    if (site->settings->mail_path || !site->owner)
        return g_new0(char *, 1);
    g_auto(GStrv) paths = wf_import_last_paths(request->mailbox);
    return *paths ? g_steal_pointer(&paths) : NULL;
}

gboolean wf_mail_is_found(const WfRequest *request)
{
    g_auto(GStrv) paths = paths_for(request);
    return paths != NULL;
}

gboolean wf_mail_start(WfRequest *request, WfJob job, GError **error)
{
    g_auto(GStrv) paths = paths_for(request);
    if (!paths)
        return wf_fail(error, WF_ERROR_USAGE, "whyfolder does not know where your mail is");
    /* It starts as soon as the page is done, so the page shows it as running. */
    g_variant_builder_add(request->jobs_wanted, "(y^aay)", job, paths);
    request->job_running |= job != WF_JOB_CATCH_UP || request->may_catch_up;
    return TRUE;
}

void wf_mail_show_progress(WfRequest *request)
{
    const char *problem = request->job_problem;
    wf_request_set(request, "job",
                   json_pack("{sb sb so}", "running", request->job_running, "failed",
                             problem != NULL, "problem",
                             wf_json_text(request->site->owner ? problem : NULL)));
}

void wf_mail_catch_up(WfRequest *request)
{
    /* No import starts straight after a change, because the next tap would have to wait for it. */
    if (wf_mailbox_is_enrolled(request->mailbox) && !wf_form_find(request->query, "part") &&
        !json_object_get(request->data, "notice"))
        wf_mail_start(request, WF_JOB_CATCH_UP, NULL);
    wf_mail_show_progress(request);
}
