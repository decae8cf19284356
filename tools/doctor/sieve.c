/* The hooks that contrib/dovecot/setup makes, which fail silently when a piece is missing. */
#include "tools/doctor/dovecot.h"

#include <sys/stat.h>

#define TRUSTING "\nset \"trust_headers\" \"yes\";"
#define DISTRUSTING "\nset \"trust_headers\" \"no\";"

typedef struct {
    WfChecks *checks;
    const WfDovecotSettings *settings;
    const char *option; /* the one that makes the set-up script add this hook */
    guint problems;     /* the count before this hook was checked */
} Hook;

/* Running the set-up script again mends every fault of a hook, so only the first is reported. */
static gboolean is_sound(const Hook *hook)
{
    return hook->checks->problems == hook->problems;
}

static void complain(const Hook *hook, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void complain(const Hook *hook, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (is_sound(hook))
        wf_checks_problem(hook->checks, wf_dovecot_setup_fix(hook->checks, hook->option), "%s",
                          text);
}

static void need_word(const Hook *hook, const char *list, const char *word)
{
    if (!wf_dovecot_list_has(hook->settings, list, word))
        complain(hook, "Dovecot's %s lacks %s.", list, word);
}

static void need_extension(const Hook *hook, const char *name)
{
    if (!wf_dovecot_list_has(hook->settings, "sieve_extensions", name))
        need_word(hook, "sieve_global_extensions", name);
}

/* The same for extensions that Dovecot offers by default. */
static void need_standard_extensions(const Hook *hook, const char *const *names)
{
    for (; *names; names++)
        if (wf_dovecot_withholds_extension(hook->settings, *names) &&
            !wf_dovecot_list_has(hook->settings, "sieve_global_extensions", *names))
            complain(hook, "Dovecot's sieve_extensions lacks %s, which our scripts need.", *names);
}

static char *read_file(const char *path)
{
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : NULL;
}

/* Dovecot runs copies of our files. A copy from an older release may lack a bug fix, or may not
 * understand the headers that the milter now writes. */
static void check_current(const Hook *hook, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *shipped_path = g_build_filename(WF_SHIPPED("dovecot"), name, NULL);
    g_autofree char *shipped = read_file(shipped_path);
    g_autofree char *text = read_file(path);
    if (!shipped || !text)
        return;
    g_autoptr(GString) installed = g_string_new(text);
    g_string_replace(installed, DISTRUSTING, TRUSTING, 1);
    if (!g_str_equal(installed->str, shipped))
        complain(hook, "%s is not that of this release.", path);
}

static void check_program(const Hook *hook, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(status.st_mode & (S_IXGRP | S_IXOTH)) ||
        status.st_mode & S_IWOTH)
        complain(hook, "Dovecot cannot run %s.", path);
    else
        check_current(hook, path);
}

static void need_program(const Hook *hook, const char *setting, const char *name)
{
    const char *directory = wf_dovecot_setting(hook->settings, setting);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    if (*directory)
        check_program(hook, path);
    else
        complain(hook, "Dovecot's %s is not set.", setting);
}

/* The value in last.conf takes in only a sendmail_path that was set before it. */
static gboolean sets_sendmail_too_late(const Hook *hook)
{
    g_autofree char *text = read_file(wf_dovecot_settings_path(hook->settings));
    const char *ours = text ? strstr(text, "/whyfolder/last.conf") : NULL;
    return ours && g_regex_match_simple("^\\s*sendmail_path\\s*=", ours,
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static void need_sender(const Hook *hook)
{
    const char *command = wf_dovecot_setting(hook->settings, "sendmail_path");
    g_autofree char *program = g_strndup(command, strcspn(command, " "));
    if (!g_str_has_suffix(program, "/whyfolder-send"))
        complain(hook, "Dovecot's sendmail_path does not begin with whyfolder-send, so mail that a "
                       "Sieve script redirects or rejects can leave with our headers.");
    else if (sets_sendmail_too_late(hook))
        complain(hook, "%s sets sendmail_path below our last.conf, so delivery does not use it.",
                 wf_dovecot_settings_path(hook->settings));
    else
        check_program(hook, program);
}

/* A new copy of the script's path, or NULL if Dovecot does not run it. */
static char *find_script(const Hook *hook, WfScriptKind kind, const char *name)
{
    g_autoptr(GPtrArray) paths = wf_dovecot_scripts(hook->settings, kind);
    for (guint i = 0; i < paths->len; i++)
        if (g_str_has_suffix(g_ptr_array_index(paths, i), name))
            return g_ptr_array_steal_index(paths, i);
    return NULL;
}

/* A script must have been compiled already. The mail user cannot save the compiled form, so Dovecot
 * would compile it again for every message, and log an error each time. */
static void check_script(const Hook *hook, const char *path, const char *name)
{
    if (!path) {
        complain(hook, "Dovecot does not run %s.", name);
        return;
    }
    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(".sieve"));
    g_autofree char *compiled = g_strconcat(stem, ".svbin", NULL);
    struct stat source;
    struct stat binary;
    if (stat(path, &source) != 0 || !(source.st_mode & (S_IRGRP | S_IROTH)))
        complain(hook, "Dovecot cannot read %s.", path);
    else if (stat(compiled, &binary) != 0 || binary.st_mtime < source.st_mtime)
        complain(hook, "%s has not been compiled since it changed.", path);
    else
        check_current(hook, path);
}

/* Users with system accounts cannot open a store, so a service of Dovecot's must do it for them. */
static void need_service(const Hook *hook, const char *account)
{
    /* Dovecot 2.3 leaves this service out when it lists the settings of one protocol. */
    g_autofree char *user =
        wf_dovecot_ask(hook->checks, "doveconf",
                       (const char *[]){"-h", "service/whyfolder-stamp/user", NULL}, NULL);
    if (!*wf_dovecot_setting(hook->settings, "sieve_execute_socket_dir") ||
        g_strcmp0(user, account) != 0)
        complain(hook, "Users have system accounts of their own, so mail that the milter leaves "
                       "undecided, such as mail to an alias, is not sorted.");
}

void wf_check_filing_hooks(WfChecks *checks, const WfDovecotSettings *delivery,
                           gboolean runs_as_account)
{
    g_autofree char *account = wf_checks_user_name(checks->account);
    g_autofree char *option =
        runs_as_account ? g_strdup("") : g_strconcat(" --account ", account, NULL);
    const Hook hook = {checks, delivery, option, checks->problems};
    g_autofree char *decide = find_script(&hook, WF_SCRIPTS_BEFORE, "whyfolder-decide.sieve");
    g_autofree char *file = find_script(&hook, WF_SCRIPTS_AFTER, "whyfolder-file.sieve");
    g_autofree char *text = decide ? read_file(decide) : NULL;
    checks->self_served = text && strstr(text, DISTRUSTING);

    check_script(&hook, decide, "whyfolder-decide.sieve");
    check_script(&hook, file, "whyfolder-file.sieve");
    need_word(&hook, "mail_plugins", "sieve");
    need_word(&hook, "sieve_plugins", "sieve_extprograms");
    need_extension(&hook, "editheader");
    need_extension(&hook, "vnd.dovecot.environment");
    need_extension(&hook, "vnd.dovecot.execute");
    need_standard_extensions(&hook,
                             (const char *[]){"comparator-i;ascii-numeric", "encoded-character",
                                              "environment", "fileinto", "imap4flags", "mailbox",
                                              "relational", "variables", NULL});
    need_program(&hook, "sieve_execute_bin_dir", "whyfolder-stamp");
    need_sender(&hook);
    if (!runs_as_account)
        need_service(&hook, account);
    if (is_sound(&hook))
        wf_checks_fine(checks, "Dovecot has the Sieve scripts that file mail.");
}

void wf_check_moves_hook(WfChecks *checks, const WfDovecotSettings *imap, gboolean runs_as_account)
{
    const Hook hook = {checks, imap, runs_as_account ? " --moves" : " --no-moves",
                       checks->problems};
    g_autofree char *script = find_script(&hook, WF_SCRIPTS_IMAP, "whyfolder-moves.sieve");
    if (!runs_as_account && script) {
        complain(&hook, "Users have system accounts of their own, so the hook for moves cannot "
                        "reach their stores.");
    } else if (!runs_as_account) {
        wf_checks_note(checks, "Users have system accounts of their own, so moves are learned only "
                               "by whyfolder-import.timer.");
    } else if (!script && !checks->mailbox) {
        wf_checks_note(checks,
                       "Whether the hook for moves is needed shows once a user is enrolled.");
    } else {
        check_script(&hook, script, "whyfolder-moves.sieve");
        need_word(&hook, "mail_plugins", "imap_sieve");
        need_word(&hook, "sieve_plugins", "sieve_imapsieve");
        need_extension(&hook, "vnd.dovecot.pipe");
        need_standard_extensions(&hook, (const char *[]){"copy", "environment", "variables", NULL});
        need_program(&hook, "sieve_pipe_bin_dir", "whyfolder-spool");
        if (is_sound(&hook))
            wf_checks_fine(checks, "Dovecot has the Sieve script that learns from moves.");
    }
}
