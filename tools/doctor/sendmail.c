/* Whether sendmail.cf has what contrib/sendmail/whyfolder.m4 puts there. */
#include "tools/doctor/checks.h"

#include "learner/seal.h"

#define CONFIG "/etc/mail/sendmail.cf"
#define REBUILD "rebuild sendmail.cf, and restart Sendmail"
#define INCLUDE                                                                                   \
    "copy " WF_SHIPPED("sendmail/whyfolder.m4") " to /etc/mail, include it in sendmail.mc after " \
                                                "your own milter settings, " REBUILD

/* Returns a new copy of the last line with this prefix, which is the one that Sendmail obeys, or an
 * empty string. A comma is added to the line, so that every field of it ends in one. */
static char *find_line(const char *config, const char *start)
{
    g_autofree char *wanted = g_strconcat("\n", start, NULL);
    const char *line = g_strrstr(config, wanted);
    return line ? g_strdup_printf("%.*s,", (int)strcspn(line + 1, "\n"), line + 1) : g_strdup("");
}

static gboolean has_line(const char *config, const char *start, const char *text)
{
    g_autofree char *line = find_line(config, start);
    return *line && strstr(line, text);
}

gboolean wf_check_sendmail(WfChecks *checks, const char *socket)
{
    g_autofree char *config = NULL;
    if (!g_file_get_contents(CONFIG, &config, NULL, NULL))
        return FALSE;
    checks->check = "sendmail";
    checks->sealed = has_line(config, "O Milter.macros.eom=", WF_SEAL_MACRO) &&
                     has_line(config, "D" WF_SEAL_MACRO, "yes");
    g_autofree char *ours = g_strconcat(":", socket, ",", NULL);
    if (!has_line(config, "Xwhyfolder,", ""))
        wf_checks_problem(checks, WF_FIX(INCLUDE), "Sendmail does not pass mail to whyfolder.");
    else if (!has_line(config, "Xwhyfolder,", ours))
        wf_checks_problem(checks, WF_FIX("say S=unix:%s in whyfolder.m4, " REBUILD, socket),
                          "Sendmail does not look for the milter at %s.", socket);
    else if (!checks->sealed)
        wf_checks_problem(checks, WF_FIX(INCLUDE),
                          "Sendmail does not ask for sealed verdicts, so users' folders and "
                          "reasons can leave the site in a .forward or a bounce.");
    else if (!has_line(config, "H?lzP?" WF_HEADER_SEALED ":", ""))
        wf_checks_problem(checks, WF_FIX(INCLUDE),
                          "While the milter is down, Sendmail lets forged headers through.");
    else
        wf_checks_fine(checks, "Sendmail passes mail to the milter, and has its verdicts sealed.");
    return TRUE;
}
