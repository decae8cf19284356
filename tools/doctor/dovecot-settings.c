#include "tools/doctor/dovecot-settings.h"

#include <glob.h>

#define LIST_SEPARATORS " \t,+"

typedef struct {
    GHashTable *values;  /* by the names of their sections and their own, with "/" between */
    GPtrArray *sections; /* those of Dovecot 2.4's Sieve scripts, in order */
} Listing;

struct WfDovecotSettings {
    Listing own;  /* the protocol's */
    Listing site; /* with no protocol in mind */
    char *path;
};

char *wf_dovecot_ask(const WfChecks *checks, const char *program, const char *const *words,
                     GError **error)
{
    const char *config = checks->call->settings->dovecot_config;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program, config ? "-c" : NULL, config, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return wf_checks_ask((const char *const *)argv, error);
}

/* Returns the full name of a setting or section that lies inside the innermost open section. */
static char *name_inside(const GPtrArray *open, const char *name)
{
    const char *section = open->len ? g_ptr_array_index(open, open->len - 1) : "plugin";
    return g_str_equal(section, "plugin") ? g_strdup(name) : g_strconcat(section, "/", name, NULL);
}

/* doveconf puts quotes around a value that starts with a space. That happens when a setting such as
 * `mail_plugins = $mail_plugins sieve` adds to an empty list. */
static char *unquote(const char *value)
{
    char *unquoted = *value == '"' ? g_shell_unquote(value, NULL) : NULL;
    return unquoted ? unquoted : g_strdup(value);
}

static Listing parse(const char *output)
{
    Listing listing = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (GStrv next = lines; *next; next++) {
        char *line = g_strstrip(*next);
        char *equals = *line == '#' ? NULL : strstr(line, " =");
        if (equals) {
            *equals = '\0';
            g_hash_table_insert(listing.values, name_inside(open, line),
                                unquote(g_strchug(equals + strlen(" ="))));
        } else if (g_str_has_suffix(line, " {")) {
            line[strlen(line) - strlen(" {")] = '\0';
            g_ptr_array_add(open, name_inside(open, line));
            if (g_str_has_prefix(line, "sieve_script "))
                g_ptr_array_add(listing.sections, g_strdup(open->pdata[open->len - 1]));
        } else if (g_str_equal(line, "}") && open->len) {
            g_ptr_array_remove_index(open, open->len - 1);
        }
    }
    return listing;
}

WfDovecotSettings *wf_dovecot_settings_load(const WfChecks *checks, const char *protocol,
                                            GError **error)
{
    g_autofree char *filter = g_strconcat("protocol=", protocol, NULL);
    g_autofree char *site = wf_dovecot_ask(checks, "doveconf", (const char *[]){"-N", NULL}, error);
    g_autofree char *own =
        site ? wf_dovecot_ask(checks, "doveconf", (const char *[]){"-f", filter, "-N", NULL}, error)
             : NULL;
    if (!own)
        return NULL;
    /* The first line is such as "# 2.4.1 (7d8c0e5759): /etc/dovecot/dovecot.conf". */
    const char *path = strstr(site, ": ");
    path = path ? path + strlen(": ") : "";
    WfDovecotSettings *settings = g_new(WfDovecotSettings, 1);
    *settings = (WfDovecotSettings){parse(own), parse(site), g_strndup(path, strcspn(path, "\n"))};
    return settings;
}

static void clear_listing(const Listing *listing)
{
    g_hash_table_unref(listing->values);
    g_ptr_array_unref(listing->sections);
}

void wf_dovecot_settings_free(WfDovecotSettings *settings)
{
    if (!settings)
        return;
    clear_listing(&settings->own);
    clear_listing(&settings->site);
    g_free(settings->path);
    g_free(settings);
}

const char *wf_dovecot_settings_path(const WfDovecotSettings *settings)
{
    return settings->path;
}

static const char *look_up(const Listing *listing, const char *name)
{
    const char *value = g_hash_table_lookup(listing->values, name);
    return value ? value : "";
}

static const char *look_inside(const Listing *listing, const char *section, const char *name)
{
    g_autofree char *path = g_strconcat(section, "/", name, NULL);
    return look_up(listing, path);
}

const char *wf_dovecot_setting(const WfDovecotSettings *settings, const char *name)
{
    return look_up(&settings->own, name);
}

static gboolean has_value(G_GNUC_UNUSED gpointer name, gpointer value, gpointer wanted)
{
    return g_str_equal(value, wanted);
}

gboolean wf_dovecot_uses_value(const WfDovecotSettings *settings, const char *value)
{
    return g_hash_table_find(settings->site.values, has_value, (gpointer)value) != NULL;
}

static gboolean has_word(const char *list, const char *word)
{
    g_auto(GStrv) words = g_strsplit_set(list, LIST_SEPARATORS, -1);
    return g_strv_contains((const char *const *)words, word);
}

/* Dovecot 2.4 can write a list as a section, and a protocol's section then adds to the site's. */
gboolean wf_dovecot_list_has(const WfDovecotSettings *settings, const char *name, const char *word)
{
    const char *own = look_inside(&settings->own, name, word);
    if (*own)
        return g_str_equal(own, "yes");
    if (g_hash_table_contains(settings->own.values, name))
        return has_word(look_up(&settings->own, name), word);
    return g_str_equal(look_inside(&settings->site, name, word), "yes") ||
           has_word(look_up(&settings->site, name), word);
}

gboolean wf_dovecot_withholds_extension(const WfDovecotSettings *settings, const char *extension)
{
    const char *name = "sieve_extensions";
    if (wf_dovecot_list_has(settings, name, extension))
        return FALSE;
    if (*look_inside(&settings->own, name, extension) ||
        *look_inside(&settings->site, name, extension))
        return TRUE;
    /* Under Dovecot 2.3, a list with signs changes the default instead of replacing it. */
    const char *list = look_up(&settings->own, name);
    g_autofree char *removal = g_strconcat("-", extension, NULL);
    return *list && (has_word(list, removal) || !g_regex_match_simple("(^|\\s)[+-]", list, 0, 0));
}

char *wf_dovecot_list_loss(const WfDovecotSettings *settings, const char *name)
{
    g_auto(GStrv) words = g_strsplit_set(look_up(&settings->site, name), LIST_SEPARATORS, -1);
    for (GStrv word = words; *word; word++)
        if (**word && !wf_dovecot_list_has(settings, name, *word))
            return g_strdup(*word);
    return NULL;
}

/* A location is a file, or a directory whose scripts run in the order of their names. */
static void add_location(GPtrArray *paths, const char *location)
{
    location += g_str_has_prefix(location, "file:") ? strlen("file:") : 0;
    g_autofree char *path = g_strndup(location, strcspn(location, ";"));
    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (*path)
            g_ptr_array_add(paths, g_steal_pointer(&path));
        return;
    }
    g_autofree char *pattern = g_build_filename(path, "*.sieve", NULL);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (gsize i = 0; i < found.gl_pathc; i++)
        g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
    globfree(&found);
}

/* These two functions read numbered settings, such as sieve_before2. Like Dovecot 2.3, they stop at
 * the first number that is missing. */
static void add_numbered_scripts(const Listing *listing, const char *stem, GPtrArray *paths)
{
    for (guint i = 1;; i++) {
        g_autofree char *name = i == 1 ? g_strdup(stem) : g_strdup_printf("%s%u", stem, i);
        if (!*look_up(listing, name))
            return;
        add_location(paths, look_up(listing, name));
    }
}

static void add_numbered_rules(const Listing *listing, GPtrArray *paths)
{
    for (guint i = 1;; i++) {
        g_autofree char *name = g_strdup_printf("imapsieve_mailbox%u_name", i);
        g_autofree char *before = g_strdup_printf("imapsieve_mailbox%u_before", i);
        g_autofree char *after = g_strdup_printf("imapsieve_mailbox%u_after", i);
        if (!*look_up(listing, name))
            return;
        add_location(paths, look_up(listing, before));
        add_location(paths, look_up(listing, after));
    }
}

static gboolean is_of_kind(const Listing *listing, const char *section, WfScriptKind kind)
{
    const char *causes = look_inside(listing, section, "cause");
    if (kind == WF_SCRIPTS_IMAP)
        return has_word(causes, "copy") || has_word(causes, "append");
    return (!*causes || has_word(causes, "delivery")) &&
           g_str_equal(look_inside(listing, section, "type"),
                       kind == WF_SCRIPTS_BEFORE ? "before" : "after");
}

/* Dovecot 2.4 runs the scripts that have a precedence before those that have none, such as ours. */
static void add_sections(const Listing *listing, WfScriptKind kind, gboolean ranked,
                         GPtrArray *paths)
{
    for (guint i = 0; i < listing->sections->len; i++) {
        const char *section = g_ptr_array_index(listing->sections, i);
        if (!g_str_has_prefix(section, "protocol ") && is_of_kind(listing, section, kind) &&
            ranked == (*look_inside(listing, section, "precedence") != '\0'))
            add_location(paths, look_inside(listing, section, "path"));
    }
}

GPtrArray *wf_dovecot_scripts(const WfDovecotSettings *settings, WfScriptKind kind)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (kind == WF_SCRIPTS_IMAP)
        add_numbered_rules(&settings->own, paths);
    else
        add_numbered_scripts(&settings->own,
                             kind == WF_SCRIPTS_BEFORE ? "sieve_before" : "sieve_after", paths);
    add_sections(&settings->own, kind, TRUE, paths);
    add_sections(&settings->own, kind, FALSE, paths);
    return paths;
}
