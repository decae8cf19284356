/* From a command line to the command that it names. */
#include "tools/command.h"

#include "learner/helper.h"
#include "learner/message.h"
#include "learner/similar.h"
#include "tools/crash.h"
#include "tools/dry-run.h"
#include "tools/flush.h"
#include "tools/help.h"
#include "tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

typedef struct {
    WfCall call;
    gboolean help, version, dry_run;
    WfPreview preview;
} Options;

static gboolean parse(Options *options, const WfCommand *command, char ***words, GError **error)
{
    WfCall *call = &options->call;
    const GOptionEntry global[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &call->config, NULL, NULL},
        {"store", 0, 0, G_OPTION_ARG_FILENAME, &call->store, NULL, NULL},
        {"user", 0, 0, G_OPTION_ARG_FILENAME, &call->user, NULL, NULL},
        {"error-fd", 0, 0, G_OPTION_ARG_INT, &call->error_fd, NULL, NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &options->help, NULL, NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->version, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry arguments[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &call->args, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry json[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &call->json, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry dry_run[] = {
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options->dry_run, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_strict_posix(context, command == NULL);
    g_option_context_add_main_entries(context, global, NULL);
    if (command)
        g_option_context_add_main_entries(context, arguments, NULL);
    if (command && command->json)
        g_option_context_add_main_entries(context, json, NULL);
    if (command && command->dry_run)
        g_option_context_add_main_entries(context, dry_run, NULL);
    if (command && command->options)
        g_option_context_add_main_entries(context, command->options, NULL);
    gboolean ok = g_option_context_parse_strv(context, words, error);
    /* A descriptor that is not open yet could later turn out to be the store's own file. */
    if (call->error_fd && fcntl(call->error_fd, F_GETFD) < 0) {
        call->error_fd = 0;
        return ok && wf_fail(error, WF_ERROR_USAGE, "--error-fd names no open file descriptor");
    }
    return ok;
}

/* How many of the name's words `words` starts with. */
static guint words_matched(const char *name, char **words, gboolean *whole)
{
    g_auto(GStrv) parts = g_strsplit(name, " ", -1);
    guint count = 0;
    while (parts[count] && words[count] && g_str_equal(parts[count], words[count]))
        count++;
    *whole = count > 0 && parts[count] == NULL;
    return count;
}

/* The command with the longest name that fits. `matched` receives the most words that fit any. */
static const WfCommand *find_command(const WfCommand *const *commands, char **words, guint *matched)
{
    const WfCommand *found = NULL;
    *matched = 0;
    for (; *commands; commands++) {
        gboolean whole;
        guint count = words_matched((*commands)->name, words, &whole);
        if (count > *matched || (count == *matched && whole))
            found = whole ? *commands : NULL;
        *matched = MAX(*matched, count);
    }
    return found;
}

static gboolean fail_unknown(const WfCommand *const *commands, const char *family, const char *word,
                             GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (; *commands; commands++) {
        const char *rest = (*commands)->name + strlen(family);
        if (g_str_has_prefix((*commands)->name, family))
            g_ptr_array_add(names, g_strndup(rest, strcspn(rest, " ")));
    }
    g_ptr_array_add(names, NULL);
    const char *meant = wf_similar_name(word, (const char *const *)names->pdata);
    if (meant)
        return wf_fail(error, WF_ERROR_USAGE, "there is no command \"%s%s\"; did you mean %s%s?",
                       family, word, family, meant);
    g_autofree char *hint = g_strdup_printf("\"whyfolder %s--help\" lists them", family);
    return wf_fail_hint(error, WF_ERROR_USAGE, hint, "there is no command \"%s%s\"", family, word);
}

/* Handles words that name no command, though they may name a family of commands, such as
 * "keyword". */
static gboolean list_family(const WfCommand *const *commands, char **words, guint matched,
                            Options *options, GError **error)
{
    g_autoptr(GString) family = g_string_new("");
    for (guint i = 0; i < matched; i++)
        g_string_append_printf(family, "%s ", words[i]);
    const char *next = words[matched];
    if (next && !g_str_equal(next, "--help") && !g_str_equal(next, "-h"))
        return fail_unknown(commands, family->str, next, error);
    wf_help_list(commands, family->str);
    return next || options->help || wf_fail(error, WF_ERROR_USAGE, "name one of these commands");
}

static gboolean run_helper(const char *name, char **argv, GError **error)
{
    g_autofree char *path = wf_helper_path(name);
    g_auto(GStrv) environment = wf_helper_environment();
    execve(path, argv, environment);
    if (errno == ENOENT)
        return wf_fail(error, WF_ERROR_CONFIG, "this part of whyfolder is not installed (%s)",
                       path);
    return wf_fail_errno(error, errno, "cannot run %s", path);
}

static gboolean run_command(const WfCommand *command, char **last_word, Options *options,
                            GError **error)
{
    WfCall *call = &options->call;
    g_auto(GStrv) words = g_strdupv(last_word);
    g_autoptr(GError) problem = NULL;
    if (!parse(options, command, &words, &problem))
        return wf_fail(error, WF_ERROR_USAGE, "%s%s", problem->message,
                       g_error_matches(problem, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION) &&
                               command->most > 0
                           ? "; put -- before an argument that starts with -"
                           : "");
    if (options->help) {
        wf_help_command(command);
        return TRUE;
    }
    if (!call->args)
        call->args = g_new0(char *, 1);
    call->count = g_strv_length(call->args);
    if (call->count < command->least || call->count > command->most)
        return wf_fail(error, WF_ERROR_USAGE, "usage: whyfolder %s %s", command->name,
                       command->arguments ? command->arguments : "(with no arguments)");
    wf_mail_init();
    call->preview = options->dry_run ? &options->preview : NULL;
    if (!wf_call_prepare(call, command->needs, error) || !command->run(call, error))
        return FALSE;
    if (options->preview.affected)
        wf_print_preview(&options->preview, call->json);
    return TRUE;
}

static gboolean run(const WfCommand *const *commands, char **argv, Options *options, GError **error)
{
    g_auto(GStrv) all = g_strdupv(argv);
    if (!parse(options, NULL, &all, error))
        return FALSE;
    if (options->version) {
        wf_say("whyfolder %s", PACKAGE_VERSION);
        return TRUE;
    }
    char **words = all + 1;
    if (*words && g_str_equal(*words, "help")) {
        options->help = TRUE;
        words++;
    }
    guint matched;
    const WfCommand *command = find_command(commands, words, &matched);
    if (!command)
        return list_family(commands, words, matched, options, error);
    if (command->helper)
        return run_helper(command->helper, argv, error);
    return run_command(command, words + matched - 1, options, error);
}

int wf_dispatch(const WfCommand *const *commands, int argc, char **argv)
{
    Options options = {0};
    WfCall *call = &options.call;
    call->program = argv[0];
    g_autoptr(GError) error = NULL;
    /* A quota on file size is then an error like a full disk, and not sudden death. */
    signal(SIGXFSZ, SIG_IGN);
    wf_crash_report_damage();
    gboolean ok = argc > 0 && run(commands, argv, &options, &error);
    wf_progress_end();
    if (ok)
        wf_flush_output(&error);
    if (error)
        wf_call_complain(call, error);

    wf_preview_clear(&options.preview);
    wf_mailbox_free(call->mailbox);
    wf_mail_end_isolation();
    wf_settings_free(call->settings);
    g_strfreev(call->args);
    g_free(call->config);
    g_free(call->store);
    g_free(call->user);
    return call->status;
}
