#include "tools/web/mail.h"

#include "learner/import.h"
#include "learner/users.h"
#include "tools/output.h"

/* What the command line named; else what mail_path says; else what one person last imported, or
 * what Dovecot has. An empty list leaves the finding to `users import`; NULL is for no mail. */
static GStrv paths_for(const WfVisit *visit, WfErrand errand)
{
    const WfSite *site = visit->site;
    if (*site->mail)
        return g_strdupv(site->mail);
    if (site->settings->mail_path && errand != WF_ERRAND_PICTURES)
        return g_new0(char *, 1);
    if (site->settings->mail_path) {
        g_autofree char *path = wf_users_mail_path(site->settings, visit->visitor.mailbox, NULL);
        return path ? g_strdupv((char *[]){path, NULL}) : NULL;
    }
    /* On a server, a place that was once imported may since have become another user's. */
    if (!site->owner)
        return errand == WF_ERRAND_PICTURES ? NULL : g_new0(char *, 1);
    g_auto(GStrv) paths = wf_import_last_paths(visit->mailbox);
    return *paths ? g_steal_pointer(&paths) : NULL;
}

gboolean wf_mail_is_found(const WfVisit *visit, WfErrand errand)
{
    g_auto(GStrv) paths = paths_for(visit, errand);
    return paths != NULL;
}

gboolean wf_mail_start(const WfVisit *visit, WfErrand errand)
{
    g_auto(GStrv) paths = paths_for(visit, errand);
    if (paths)
        wf_errands_start(visit->site->errands, visit->visitor.mailbox, errand, paths);
    return paths != NULL;
}

void wf_mail_show_progress(WfVisit *visit)
{
    g_autofree char *problem = NULL;
    gboolean running =
        wf_errands_are_running(visit->site->errands, visit->visitor.mailbox, &problem);
    wf_visit_set(visit, "errand",
                 json_pack("{sb sb so}", "running", running, "failed", problem != NULL, "problem",
                           wf_json_text(visit->site->owner ? problem : NULL)));
}
