#include "tools/doctor/checks.h"

#include "tools/output.h"

#include <pwd.h>
#include <sys/wait.h>
#include <unistd.h>

#define ASK_SECONDS 30

static void report(WfChecks *checks, const char *state, const char *fix, const char *format,
                   va_list arguments) G_GNUC_PRINTF(4, 0);

static void report(WfChecks *checks, const char *state, const char *fix, const char *format,
                   va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    if (checks->call->json) {
        wf_print_json(json_pack("{ss ss so so}", "check", checks->check, "state", state, "finding",
                                wf_json_text(text), "fix", wf_json_text(fix)));
    } else {
        wf_say("%-8s %s", state, text);
        if (fix)
            wf_say("%-8s %s", "  fix:", fix);
    }
    fflush(stdout);
}

void wf_checks_fine(WfChecks *checks, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(checks, "ok", NULL, format, arguments);
    va_end(arguments);
}

void wf_checks_note(WfChecks *checks, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(checks, "note", NULL, format, arguments);
    va_end(arguments);
}

void wf_checks_problem(WfChecks *checks, char *fix, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(checks, "problem", fix, format, arguments);
    va_end(arguments);
    g_free(fix);
    checks->problems++;
}

char *wf_checks_user_name(uid_t uid)
{
    const struct passwd *entry = getpwuid(uid);
    return entry ? g_strdup(entry->pw_name) : g_strdup_printf("%u", uid);
}

char *wf_checks_find_program(const char *name)
{
    char *found = g_find_program_in_path(name);
    g_autofree char *hidden = g_build_filename("/usr/sbin", name, NULL);
    return found ? found : g_find_program_in_path(hidden);
}

static void set_deadline(G_GNUC_UNUSED gpointer unused)
{
    alarm(ASK_SECONDS);
}

char *wf_checks_ask(const char *const *argv, GError **error)
{
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, set_deadline, NULL, &output,
                      &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_strdup(g_strstrip(output));
    g_strdelimit(g_strstrip(complaint), "\n", ' ');
    wf_fail(error, WF_ERROR_CONFIG, "%s",
            WIFSIGNALED(status) ? "it did not finish"
            : *complaint        ? complaint
                                : "it gives no cause");
    return NULL;
}
