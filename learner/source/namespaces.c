#include "learner/namespaces.h"

#include "learner/error.h"
#include "learner/folder-name.h"

#include <string.h>

#define COPY_FILE "namespaces"

void wf_namespaces_free(WfNamespaces *namespaces)
{
    if (!namespaces)
        return;
    g_free(namespaces->prefix);
    g_ptr_array_unref(namespaces->own);
    g_ptr_array_unref(namespaces->others);
    g_hash_table_unref(namespaces->special_uses);
    g_free(namespaces);
}

/* A setting of the section itself, and not of a mailbox in it, is indented by two spaces. */
static char *setting_of(const char *section, const char *name)
{
    g_autofree char *start = g_strdup_printf("\n  %s = ", name);
    const char *found = strstr(section, start);
    const char *value = found ? found + strlen(start) : "";
    g_autofree char *text = g_strndup(value, strcspn(value, "\n"));
    char *unquoted = *text == '"' ? g_shell_unquote(text, NULL) : NULL;
    return unquoted ? unquoted : g_steal_pointer(&text);
}

static gboolean setting_starts(const char *section, const char *name, const char *start)
{
    g_autofree char *value = setting_of(section, name);
    return g_str_has_prefix(value, start);
}

/* Reads each block such as: mailbox "Sent Items" { special_use = \Sent }. */
static void add_special_uses(WfNamespaces *namespaces, const char *section, const char *prefix)
{
    g_autoptr(GRegex) block = g_regex_new("^  mailbox (.+) \\{\n(?:    .*\n)*?"
                                          "    (?:mailbox_)?special_use = (.+)$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(block, section, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        g_autofree char *flags = g_match_info_fetch(match, 2);
        g_autofree char *name = *written == '"' ? g_shell_unquote(written, NULL) : NULL;
        char *unquoted = *flags == '"' ? g_shell_unquote(flags, NULL) : NULL;
        g_hash_table_insert(namespaces->special_uses,
                            g_strconcat(prefix, name ? name : written, NULL),
                            unquoted ? unquoted : g_steal_pointer(&flags));
    }
}

static void add_namespace(WfNamespaces *namespaces, const char *section)
{
    if (!strstr(section, "namespace") || setting_starts(section, "disabled", "yes"))
        return;
    char *prefix = setting_of(section, "prefix");
    prefix[strcspn(prefix, "%$")] = '\0';
    gboolean is_others = setting_starts(section, "type", "shared") ||
                         setting_starts(section, "type", "public") ||
                         setting_starts(section, "location", "virtual:") ||
                         setting_starts(section, "mail_driver", "virtual");
    g_ptr_array_add(is_others ? namespaces->others : namespaces->own, prefix);
    add_special_uses(namespaces, section, prefix);
    if (!setting_starts(section, "inbox", "yes"))
        return;
    g_free(namespaces->prefix);
    namespaces->prefix = g_strdup(prefix);
    g_autofree char *separator = setting_of(section, "separator");
    if (*separator)
        namespaces->separator = *separator;
}

static char *ask_doveconf(const WfSettings *settings, GError **error)
{
    const char *argv[] = {"doveconf", "-c", settings->dovecot_config, "namespace", NULL};
    const char *plain[] = {"doveconf", "namespace", NULL};
    g_autofree char *program = g_find_program_in_path(argv[0]);
    if (!program)
        return g_strdup("");
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)(settings->dovecot_config ? argv : plain), NULL,
                      G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, &status, error))
        return NULL;
    if (status == 0)
        return g_steal_pointer(&output);
    wf_fail(error, WF_ERROR_CONFIG, "cannot ask Dovecot for its namespaces: %s",
            g_strstrip(complaint));
    return NULL;
}

static char *ask_as_root(WfDoveadm *doveadm, GError **error)
{
    g_autofree char *program = g_find_program_in_path("doveconf");
    return program ? wf_doveadm_ask_text(doveadm, WF_QUERY_NAMESPACES, "", error) : g_strdup("");
}

static WfNamespaces *parse(const WfSettings *settings, const char *output)
{
    WfNamespaces *namespaces = g_new(WfNamespaces, 1);
    *namespaces =
        (WfNamespaces){settings->separator[0], g_strdup(""), g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func(g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_auto(GStrv) sections = g_strsplit(output, "\n}", -1);
    for (GStrv section = sections; *section; section++)
        add_namespace(namespaces, *section);
    if (namespaces->own->len == 0)
        g_ptr_array_add(namespaces->own, g_strdup(""));
    return namespaces;
}

WfNamespaces *wf_namespaces_load(const WfSettings *settings, GError **error)
{
    g_autofree char *output = ask_doveconf(settings, error);
    return output ? parse(settings, output) : NULL;
}

WfNamespaces *wf_namespaces_ask(const WfSettings *settings, WfDoveadm *doveadm, GError **error)
{
    g_autofree char *output = ask_as_root(doveadm, error);
    return output ? parse(settings, output) : NULL;
}

gboolean wf_namespaces_remember(WfDoveadm *doveadm, const char *directory, GError **error)
{
    g_autofree char *output = ask_as_root(doveadm, error);
    g_autofree char *path = g_build_filename(directory, COPY_FILE, NULL);
    return output &&
           g_file_set_contents_full(path, output, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

WfNamespaces *wf_namespaces_recall(const WfSettings *settings, const char *directory,
                                   GError **error)
{
    g_autofree char *path = g_build_filename(directory, COPY_FILE, NULL);
    g_autofree char *copy = NULL;
    return g_file_get_contents(path, &copy, NULL, NULL) ? parse(settings, copy)
                                                        : wf_namespaces_load(settings, error);
}

/* The length of the longest that `name` starts with, or -1. */
static gssize longest_prefix(const GPtrArray *prefixes, const char *name)
{
    gssize longest = -1;
    for (guint i = 0; i < prefixes->len; i++)
        if (g_str_has_prefix(name, prefixes->pdata[i]))
            longest = MAX(longest, (gssize)strlen(prefixes->pdata[i]));
    return longest;
}

char *wf_namespaces_folder(const WfNamespaces *namespaces, const char *imap_name)
{
    if (g_ascii_strcasecmp(imap_name, WF_INBOX) == 0)
        return g_strdup(WF_INBOX);
    const char separator[] = {namespaces->separator, '\0'};
    /* A namespace's own name may be a folder too. */
    g_autofree char *closed = g_strconcat(imap_name, separator, NULL);
    if (longest_prefix(namespaces->others, closed) >= longest_prefix(namespaces->own, closed))
        return NULL;
    if (g_str_has_prefix(imap_name, namespaces->prefix))
        imap_name += strlen(namespaces->prefix);
    if (*separator != '/' && strchr(imap_name, '/'))
        return NULL;
    g_autofree char *name = g_strdelimit(g_strdup(imap_name), separator, '/');
    return wf_folder_name_clean(name, NULL);
}

char *wf_namespaces_imap_name(const WfNamespaces *namespaces, const char *name, GError **error)
{
    g_autofree char *levels = g_strdelimit(g_strdup(name), "/", namespaces->separator);
    g_autofree char *imap_name = g_strconcat(namespaces->prefix, levels, NULL);
    g_autofree char *again = wf_namespaces_folder(namespaces, imap_name);
    /* To doveadm these two are wildcards. */
    if (g_strcmp0(again, name) == 0 && !strpbrk(name, "*%"))
        return g_steal_pointer(&imap_name);
    if (again)
        wf_fail(error, WF_ERROR_USAGE,
                "cannot create %s: on this server no level can hold \"%c\", \"*\" or \"%%\"", name,
                namespaces->separator);
    else
        wf_fail(error, WF_ERROR_USAGE, "cannot create %s: it would not be one of your own folders",
                name);
    return NULL;
}

WfFolderRole wf_namespaces_role(const WfNamespaces *namespaces, const char *imap_name)
{
    /* A folder below a special one shares its role. */
    g_autofree char *name = g_strdup(imap_name);
    for (char *end = strchr(name, '\0'); end; end = strrchr(name, namespaces->separator)) {
        *end = '\0';
        const char *flags = g_hash_table_lookup(namespaces->special_uses, name);
        if (flags)
            return wf_folder_role_of_flags(flags);
    }
    return WF_ROLE_ORDINARY;
}
