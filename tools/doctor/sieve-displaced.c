/* Checks that our part of Dovecot's settings has not disabled any of the site's own Sieve scripts.
 * Those scripts mostly file spam and train the spam filter, and they would stop without any
 * error. */
#include "learner/sieve.h"
#include "tools/doctor/dovecot.h"

#include <glob.h>

/* Dovecot refuses a file that includes itself, so this is only a second line of defence. */
#define INCLUDE_DEPTH_MAX 16

#define INCLUDE "^\\s*!include(?:_try)?\\s+(.*?)\\s*$"
#define HOOK_SETTING                                                                \
    "^\\s*(sieve_(?:before|after)\\d*|imapsieve_mailbox\\d+_(?:name|before|after)|" \
    "sieve_(?:pipe|execute)_bin_dir)\\s*=\\s*\"?([^\"#]*?)\"?\\s*(?:#.*)?$"

typedef struct {
    WfChecks *checks;
    const WfDovecotSettings *delivery, *imap;
} Search;

static gboolean is_ours(const char *text)
{
    return strstr(text, "whyfolder") != NULL;
}

static char *fix_by_hand(const WfChecks *checks)
{
    g_autofree char *setup = wf_dovecot_setup_fix(checks, "");
    return WF_FIX("take whatever names whyfolder out of Dovecot's own files; then %s", setup);
}

static void check_assignment(const Search *search, const char *path, const char *name,
                             const char *value)
{
    const WfDovecotSettings *settings =
        g_str_has_prefix(name, "imap") || strstr(name, "pipe") ? search->imap : search->delivery;
    /* The name of an imapsieve setting does not show whose rule it belongs to, so we recognise our
     * own rule by the script that it runs. */
    g_autoptr(GString) telling = g_string_new(name);
    g_string_replace(telling, "_name", "_after", 1);
    if (*value && !is_ours(value) && is_ours(wf_dovecot_setting(settings, telling->str)) &&
        !g_str_equal(value, wf_dovecot_setting(settings, name)) &&
        (g_str_has_suffix(name, "_name") || !wf_dovecot_uses_value(settings, value)))
        wf_checks_problem(search->checks, fix_by_hand(search->checks),
                          "%s sets %s = %s, but ours has replaced it. If that is the site's spam "
                          "handling, it has stopped.",
                          path, name, value);
}

static void search_file(const Search *search, const char *path, guint depth);

static void search_included(const Search *search, const char *path, const char *pattern,
                            guint depth)
{
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *whole = g_canonicalize_filename(pattern, *directory == '/' ? directory : NULL);
    glob_t found = {0};
    glob(whole, 0, NULL, &found);
    for (gsize i = 0; i < found.gl_pathc && depth < INCLUDE_DEPTH_MAX; i++)
        if (!strstr(found.gl_pathv[i], "/whyfolder/"))
            search_file(search, found.gl_pathv[i], depth + 1);
    globfree(&found);
}

/* doveconf shows only the value that is in force. To find a value that ours has overridden, we have
 * to read the configuration files. */
static void search_file(const Search *search, const char *path, guint depth)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autoptr(GRegex) pattern = g_regex_new(HOOK_SETTING "|" INCLUDE, G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, *line, 0, &match))
            continue;
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        if (*parts[1])
            check_assignment(search, path, parts[1], parts[2]);
        else
            search_included(search, path, parts[3], depth);
    }
}

/* Mail that our script has filed reaches no later one. */
static void check_order(const Search *search)
{
    g_autoptr(GPtrArray) paths = wf_dovecot_scripts(search->delivery, WF_SCRIPTS_AFTER);
    for (guint i = 0; i + 1 < paths->len; i++)
        if (g_str_has_suffix(g_ptr_array_index(paths, i), "whyfolder-file.sieve"))
            wf_checks_problem(search->checks, fix_by_hand(search->checks),
                              "Dovecot runs %s after our script, so it never sees mail that we "
                              "file, even if that is spam.",
                              (const char *)g_ptr_array_index(paths, i + 1));
}

static void check_piped_programs(const Search *search, const char *script, const char *directory)
{
    g_autofree char *text = NULL;
    g_autoptr(GPtrArray) commands =
        g_file_get_contents(script, &text, NULL, NULL) ? wf_sieve_parse(text, NULL) : NULL;
    g_autoptr(GPtrArray) pipes = g_ptr_array_new();
    if (commands)
        wf_sieve_find(commands, "pipe", pipes);
    for (guint i = 0; i < pipes->len; i++) {
        const WfSieveNode *command = g_ptr_array_index(pipes, i);
        const char *name = *wf_sieve_list(command, command->lists->len - 1);
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (name && !strchr(name, '$') && !g_file_test(path, G_FILE_TEST_EXISTS))
            wf_checks_problem(
                search->checks,
                WF_FIX("set sieve_pipe_bin_dir to the directory that has it; then "
                       "run " WF_DOVECOT_SETUP),
                "%s runs %s, but Dovecot looks for that in our directory, %s. If it trains the "
                "spam filter, that has stopped.",
                script, name, directory);
    }
}

static void check_training(const Search *search)
{
    const char *directory = wf_dovecot_setting(search->imap, "sieve_pipe_bin_dir");
    if (!is_ours(directory) || *wf_dovecot_setting(search->imap, "sieve_pipe_socket_dir"))
        return;
    g_autoptr(GPtrArray) paths = wf_dovecot_scripts(search->imap, WF_SCRIPTS_IMAP);
    for (guint i = 0; i < paths->len; i++)
        if (!g_str_has_suffix(g_ptr_array_index(paths, i), "whyfolder-moves.sieve"))
            check_piped_programs(search, g_ptr_array_index(paths, i), directory);
}

/* Under Dovecot 2.3, our lists are copies of the site's as they were when the set-up script ran. */
static void check_lists(const Search *search, const WfDovecotSettings *settings)
{
    for (const char *const *name =
             (const char *[]){"sieve_plugins", "sieve_global_extensions", NULL};
         *name; name++) {
        g_autofree char *word = wf_dovecot_list_loss(settings, *name);
        if (word)
            wf_checks_problem(search->checks, wf_dovecot_setup_fix(search->checks, ""),
                              "The site's %s has %s, but ours overrides it and lacks that.", *name,
                              word);
    }
}

void wf_check_displaced(WfChecks *checks, const WfDovecotSettings *delivery,
                        const WfDovecotSettings *imap)
{
    const Search search = {checks, delivery, imap};
    guint before = checks->problems;
    search_file(&search, wf_dovecot_settings_path(delivery), 0);
    check_order(&search);
    if (checks->problems == before)
        check_training(&search);
    if (checks->problems == before)
        check_lists(&search, delivery);
    if (checks->problems == before)
        check_lists(&search, imap);
    if (checks->problems == before)
        wf_checks_fine(checks, "Ours displace none of the site's own Sieve scripts.");
}
