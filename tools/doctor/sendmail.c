#include "tools/doctor/checks.h"

#define CONFIG "/etc/mail/sendmail.cf"
#define REBUILD "rebuild sendmail.cf, and restart Sendmail"

gboolean wf_check_sendmail(WfChecks *checks, const char *socket)
{
    g_autofree char *config = NULL;
    if (!g_file_get_contents(CONFIG, &config, NULL, NULL))
        return FALSE;
    checks->check = "sendmail";
    const char *start = strstr(config, "\nXwhyfolder,");
    g_autofree char *line = start ? g_strndup(start + 1, strcspn(start + 1, "\n")) : NULL;
    g_autofree char *fields = line ? g_strconcat(line, ",", NULL) : NULL;
    g_autofree char *ours = g_strconcat(":", socket, ",", NULL);
    if (!line)
        wf_checks_problem(
            checks,
            WF_FIX("include " WF_SHIPPED("sendmail/whyfolder.m4") " in sendmail.mc, " REBUILD),
            "Sendmail does not pass mail to whyfolder.");
    else if (!strstr(fields, ours))
        wf_checks_problem(checks, WF_FIX("say S=unix:%s in whyfolder.m4, " REBUILD, socket),
                          "Sendmail does not look for the milter at %s.", socket);
    else if (!strstr(fields, "F=T") && !strstr(fields, "F=R"))
        wf_checks_problem(checks, WF_FIX("say F=T in whyfolder.m4, " REBUILD),
                          "While the milter is down, Sendmail lets forged headers through.");
    else
        wf_checks_fine(checks, "Sendmail passes mail to the milter.");
    return TRUE;
}
