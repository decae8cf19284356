/* Whether each enrolled user is still one of the site's. */
#include "learner/users.h"
#include "tools/doctor/checks.h"

/* Returns FALSE if the site cannot be asked. */
static gboolean check_user(WfChecks *checks, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *found = wf_users_find(checks->call->settings, name, &error);
    g_autofree char *quoted = g_shell_quote(name);
    if (found && !g_str_equal(found, name)) {
        g_autofree char *new_name = g_shell_quote(found);
        wf_checks_problem(checks, WF_FIX("whyfolder users rename %s %s", quoted, new_name),
                          "%s is enrolled, but Dovecot now calls that user %s.", name, found);
    } else if (g_error_matches(error, WF_ERROR, WF_ERROR_NO_USER)) {
        wf_checks_problem(checks,
                          WF_FIX("whyfolder users rename %s NEW-NAME; or, if they have left, "
                                 "whyfolder users remove %s",
                                 quoted, quoted),
                          "%s is enrolled, but is gone or renamed: %s.", name, error->message);
    } else if (error) {
        wf_checks_note(checks, "Whether the users still exist is not checked: %s", error->message);
        return FALSE;
    }
    return TRUE;
}

void wf_check_users(WfChecks *checks)
{
    const WfSettings *settings = checks->call->settings;
    checks->check = "users";
    g_auto(GStrv) names = wf_users_list(settings, NULL);
    for (GStrv name = names; name && *name; name++)
        if (!check_user(checks, *name))
            return;
}
