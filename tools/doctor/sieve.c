/* The hooks of contrib/dovecot, which fail silently when a piece is missing. */
#include "tools/doctor/dovecot.h"

#include <sys/stat.h>

#define FILING_CONFIG "95-whyfolder.conf"
#define MOVES_CONFIG "96-whyfolder-moves.conf"

typedef struct {
    WfChecks *checks;
    const char *protocol, *config;
} Hook;

static char *plugin_setting(const Hook *hook, const char *name)
{
    g_autofree char *path = g_strconcat("plugin/", name, NULL);
    return wf_checks_doveconf(hook->checks, hook->protocol, path);
}

static gboolean has_word(const char *list, const char *word)
{
    g_auto(GStrv) words = g_strsplit_set(list, " ,+", -1);
    return g_strv_contains((const char *const *)words, word);
}

static gboolean has_plugin(const Hook *hook, const char *plugin)
{
    g_autofree char *plugins = wf_checks_doveconf(hook->checks, hook->protocol, "mail_plugins");
    return has_word(plugins, plugin);
}

static void lacks(const Hook *hook, const char *setting, const char *value)
{
    wf_checks_problem(hook->checks,
                      WF_FIX("follow " WF_SHIPPED("dovecot/%s") ", and see that no later file "
                                                                "overrides it",
                             hook->config),
                      "Dovecot's %s lacks %s.", setting, value);
}

static void need_word(const Hook *hook, const char *setting, const char *word)
{
    g_autofree char *list = plugin_setting(hook, setting);
    g_autofree char *everyones = plugin_setting(hook, "sieve_extensions");
    if (!has_word(list, word) && !has_word(everyones, word))
        lacks(hook, setting, word);
}

static void need_program(const Hook *hook, const char *setting, const char *name)
{
    g_autofree char *directory = plugin_setting(hook, setting);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    struct stat status;
    if (!*directory)
        lacks(hook, setting, "a directory");
    else if (stat(path, &status) != 0 || !(status.st_mode & (S_IXGRP | S_IXOTH)) ||
             status.st_mode & S_IWOTH)
        wf_checks_problem(hook->checks,
                          WF_FIX("install -m 755 " WF_SHIPPED("dovecot/%s") " %s", name, directory),
                          "Dovecot cannot run %s.", path);
}

/* The path of our script, if the setting names it or a directory that holds it. */
static char *script_in(const Hook *hook, const char *setting, const char *name, gboolean *unset)
{
    g_autofree char *value = plugin_setting(hook, setting);
    *unset = !*value;
    value[strcspn(value, ";")] = '\0';
    const char *place = g_str_has_prefix(value, "file:") ? value + strlen("file:") : value;
    g_autofree char *inside = g_build_filename(place, name, NULL);
    if (*place && g_file_test(inside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&inside);
    return g_str_has_suffix(place, name) ? g_strdup(place) : NULL;
}

/* Like Dovecot, these two stop at the first gap in the numbers. */
static char *find_delivery_script(const Hook *hook, const char *stem, const char *name)
{
    char *path = NULL;
    gboolean unset = FALSE;
    for (guint i = 1; !path && !unset; i++) {
        g_autofree char *setting = i == 1 ? g_strdup(stem) : g_strdup_printf("%s%u", stem, i);
        path = script_in(hook, setting, name, &unset);
    }
    if (!path)
        lacks(hook, stem, name);
    return path;
}

static char *find_moves_script(const Hook *hook)
{
    for (guint i = 1;; i++) {
        g_autofree char *name = g_strdup_printf("imapsieve_mailbox%u_name", i);
        g_autofree char *after = g_strdup_printf("imapsieve_mailbox%u_after", i);
        g_autofree char *folders = plugin_setting(hook, name);
        gboolean unset;
        char *path = *folders ? script_in(hook, after, "whyfolder-moves.sieve", &unset) : NULL;
        if (path || !*folders)
            return path;
    }
}

/* The mail user cannot save what it compiles, and so would compile it, and complain, each time. */
static void check_script(const Hook *hook, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *stem = g_strndup(path, strlen(path) - strlen(".sieve"));
    g_autofree char *compiled = g_strconcat(stem, ".svbin", NULL);
    struct stat source;
    struct stat binary;
    if (stat(path, &source) != 0 || !(source.st_mode & (S_IRGRP | S_IROTH)))
        wf_checks_problem(
            hook->checks,
            WF_FIX("install -m 644 " WF_SHIPPED("dovecot/%s") " %s; sievec %s", name, path, path),
            "Dovecot cannot read %s.", path);
    else if (stat(compiled, &binary) != 0 || binary.st_mtime < source.st_mtime)
        wf_checks_problem(hook->checks, WF_FIX("sievec %s", path),
                          "%s has not been compiled since it changed.", path);
}

static gboolean trusts_no_header(const char *script)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(script, &text, NULL, NULL) &&
           strstr(text, "\nset \"trust_headers\" \"no\";");
}

void wf_check_filing_hooks(WfChecks *checks)
{
    Hook hook = {checks, "lmtp", FILING_CONFIG};
    guint before = checks->problems;
    if (!has_plugin(&hook, "sieve"))
        hook.protocol = "lda";
    if (!has_plugin(&hook, "sieve")) {
        lacks(&hook, "mail_plugins for LMTP", "sieve");
        return;
    }
    g_autofree char *decide = find_delivery_script(&hook, "sieve_before", "whyfolder-decide.sieve");
    g_autofree char *file = find_delivery_script(&hook, "sieve_after", "whyfolder-file.sieve");
    if (!decide || !file)
        return;
    checks->self_served = trusts_no_header(decide);
    check_script(&hook, decide);
    check_script(&hook, file);
    need_word(&hook, "sieve_plugins", "sieve_extprograms");
    need_word(&hook, "sieve_global_extensions", "editheader");
    need_word(&hook, "sieve_global_extensions", "vnd.dovecot.environment");
    need_word(&hook, "sieve_global_extensions", "vnd.dovecot.execute");
    need_program(&hook, "sieve_execute_bin_dir", "whyfolder-stamp");
    if (checks->problems == before)
        wf_checks_fine(checks, "Dovecot has the Sieve scripts that file mail.");
}

void wf_check_moves_hook(WfChecks *checks, gboolean runs_as_account)
{
    const Hook hook = {checks, "imap", MOVES_CONFIG};
    guint before = checks->problems;
    g_autofree char *script = find_moves_script(&hook);
    if (!runs_as_account && script) {
        wf_checks_problem(checks,
                          WF_FIX("remove " MOVES_CONFIG "; whyfolder-import.timer finds moves"),
                          "Users have system accounts of their own, so the hook for moves cannot "
                          "reach their stores.");
    } else if (!runs_as_account) {
        wf_checks_note(checks,
                       "Users have system accounts of their own, so moves are learned only by "
                       "whyfolder-import.timer.");
    } else if (!script && !checks->mailbox) {
        wf_checks_note(checks,
                       "Whether the hook for moves is needed shows once a user is enrolled.");
    } else if (!script) {
        lacks(&hook, "list of imapsieve rules", "whyfolder-moves.sieve");
    } else {
        check_script(&hook, script);
        if (!has_plugin(&hook, "imap_sieve"))
            lacks(&hook, "mail_plugins for IMAP", "imap_sieve");
        need_word(&hook, "sieve_plugins", "sieve_imapsieve");
        need_word(&hook, "sieve_global_extensions", "vnd.dovecot.pipe");
        need_program(&hook, "sieve_pipe_bin_dir", "whyfolder-spool");
        if (checks->problems == before)
            wf_checks_fine(checks, "Dovecot has the Sieve script that learns from moves.");
    }
}
