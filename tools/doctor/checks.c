#include "tools/doctor/checks.h"

#include "tools/output.h"

#include <pwd.h>
#include <sys/wait.h>
#include <unistd.h>

#define ASK_SECONDS 30

static void report(WfExam *exam, const char *state, const char *fix, const char *format,
                   va_list arguments) G_GNUC_PRINTF(4, 0);

static void report(WfExam *exam, const char *state, const char *fix, const char *format,
                   va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    if (exam->call->json) {
        wf_print_json(json_pack("{ss ss so so}", "check", exam->check, "state", state, "finding",
                                wf_json_text(text), "fix", wf_json_text(fix)));
    } else {
        wf_say("%-8s %s", state, text);
        if (fix)
            wf_say("%-8s %s", "  fix:", fix);
    }
    fflush(stdout);
}

void wf_exam_fine(WfExam *exam, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(exam, "ok", NULL, format, arguments);
    va_end(arguments);
}

void wf_exam_note(WfExam *exam, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(exam, "note", NULL, format, arguments);
    va_end(arguments);
}

void wf_exam_problem(WfExam *exam, char *fix, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(exam, "problem", fix, format, arguments);
    va_end(arguments);
    g_free(fix);
    exam->problems++;
}

char *wf_exam_user_name(uid_t uid)
{
    const struct passwd *entry = getpwuid(uid);
    return entry ? g_strdup(entry->pw_name) : g_strdup_printf("%u", uid);
}

char *wf_exam_find_program(const char *name)
{
    char *found = g_find_program_in_path(name);
    g_autofree char *hidden = g_build_filename("/usr/sbin", name, NULL);
    return found ? found : g_find_program_in_path(hidden);
}

static void set_deadline(G_GNUC_UNUSED gpointer unused)
{
    alarm(ASK_SECONDS);
}

char *wf_exam_ask(const char *const *argv, GError **error)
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
