#include "learner/settings.h"

#include "learner/address.h"
#include "learner/base/settings-defaults.h"
#include "learner/base/settings-file.h"
#include "learner/base/urgent-words.h"
#include "learner/base/vocabulary.h"
#include "learner/error.h"
#include "learner/similar.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define SITE_FILE WF_SYSCONFDIR "/whyfolder/whyfolder.conf"
#define SITE_STORE WF_LOCALSTATEDIR "/lib/whyfolder"
#define ADDRESSES_GROUP "addresses"

typedef enum {
    TEXT,
    PATH,
    LIST,
    SWITCH,
    MODE,
    NUMBER,
} Type;

typedef struct {
    const char *name;
    size_t offset;
    Type type;
    const char *initial;
    const char *pattern; /* that a value must match, and */
    const char *wanted;  /* the same in words */
} Setting;

#define FIELD(name) #name, offsetof(WfSettings, name)
#define YES_OR_NO "^(?i)(yes|true|on|1|no|false|off|0)$", "yes or no"

static const Setting table[] = {
    {FIELD(store), PATH, "", ".", "a directory"},
    {FIELD(account), TEXT, "", NULL, NULL},
    {FIELD(language), TEXT, "english", ".", "a language such as english"},
    {FIELD(separator), TEXT, "/", "^[!-/:-@[-`{-~]$", "one punctuation mark, such as / or ."},
    {FIELD(unlearned_folders), LIST, WF_DEFAULT_UNLEARNED_FOLDERS, NULL, NULL},
    {FIELD(workflow_folders), LIST, WF_DEFAULT_WORKFLOW_FOLDERS, NULL, NULL},
    {FIELD(urgent_words), PATH, "", NULL, NULL},
    {FIELD(recipient_delimiter), TEXT, "+", "^[!-/:-?[-`{-~]*$", "punctuation such as + or +-"},
    {FIELD(local_domains), LIST, "", "^\\s*[^@\\s,]*(\\s*,\\s*[^@\\s,]*)*$",
     "domains with commas between them"},
    {FIELD(authserv_id), LIST, "", "^\\s*[^;\\s,]*(\\s*,\\s*[^;\\s,]*)*$",
     "host names with commas between them"},
    {FIELD(reason_header), SWITCH, "yes", YES_OR_NO},
    {FIELD(mail_path), TEXT, "", "^((?=.*%[unh])(/|%h)([^%]|%[undh])*)?$",
     "a path with %u, %n or %h for the user, such as /var/vmail/%d/%n/Maildir"},
    {FIELD(dovecot_config), PATH, "", NULL, NULL},
    {FIELD(enrol_new_users), SWITCH, "no", YES_OR_NO},
    {FIELD(max_messages), NUMBER, "300000", "^[1-9][0-9]{1,8}$", "a number from 10 to 999999999"},
    {FIELD(socket), TEXT, "unix:" WF_DEFAULT_SOCKET_DIRECTORY "/milter.sock", ".", "unix:PATH"},
    {FIELD(socket_owner), TEXT, "", NULL, NULL},
    {FIELD(socket_group), TEXT, "", NULL, NULL},
    {FIELD(socket_mode), MODE, "0660", "^0?[0-7]{3}$", "an octal mode such as 0660"},
    {FIELD(metrics_file), PATH, "", NULL, NULL},
    {FIELD(web_url), TEXT, "", "^(https?://[][\\w.:-]+(/[\\w./~-]*)?)?$",
     "an address such as https://mail.example.org/whyfolder/"},
    {FIELD(web_port), NUMBER, "8642", "^([1-9]\\d{0,3}|[1-5]\\d{4}|6[0-4]\\d{3})$",
     "a number from 1 to 64999"},
    {FIELD(web_idle_seconds), NUMBER, "3600", "^[1-9][0-9]{0,4}$", "a number from 1 to 99999"},
    {FIELD(imap_url), TEXT, "", "^(imaps?://[][\\w.:-]+/?)?$",
     "an address such as imaps://mail.example.org"},
};

/* A relative path starts beside the file that gives it, so that all programs agree on it. */
static char *absolute_path(const WfSettings *settings, const char *path)
{
    if (g_str_has_prefix(path, "~/"))
        return g_build_filename(g_get_home_dir(), path + 2, NULL);
    g_autofree char *beside = g_path_get_dirname(settings->path);
    return g_canonicalize_filename(path, beside);
}

/* An empty value leaves a string NULL. */
static void assign(WfSettings *settings, const Setting *setting, const char *value)
{
    void *field = G_STRUCT_MEMBER_P(settings, setting->offset);
    switch (setting->type) {
    case TEXT:
    case PATH:
        g_clear_pointer((char **)field, g_free);
        if (*value)
            *(char **)field =
                setting->type == PATH ? absolute_path(settings, value) : g_strdup(value);
        break;
    case LIST:
        g_clear_pointer((GStrv *)field, g_strfreev);
        *(GStrv *)field = wf_settings_file_split(value);
        break;
    case SWITCH:
        *(gboolean *)field = strchr("yYtT1", value[0]) || g_ascii_strcasecmp(value, "on") == 0;
        break;
    case NUMBER:
        *(guint *)field = g_ascii_strtoull(value, NULL, 10);
        break;
    case MODE:
        *(guint *)field = g_ascii_strtoull(value, NULL, 8);
        break;
    }
}

static gboolean refuse_unknown(const char *key, GError **error)
{
    const char *names[G_N_ELEMENTS(table) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        names[i] = table[i].name;
    const char *meant = wf_similar_name(key, names);
    if (meant)
        return wf_fail(error, WF_ERROR_CONFIG, "there is no setting \"%s\"; did you mean %s?", key,
                       meant);
    return wf_fail(error, WF_ERROR_CONFIG, "there is no setting \"%s\"; see whyfolder.conf(5)",
                   key);
}

static const Setting *find_setting(const char *key)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(key, -1), "- ", '_');
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (g_str_equal(table[i].name, name))
            return &table[i];
    return NULL;
}

static gboolean read_setting(WfSettings *settings, const char *key, const char *value,
                             GError **error)
{
    const Setting *setting = find_setting(key);
    if (!setting)
        return refuse_unknown(key, error);
    if (setting->pattern && !g_regex_match_simple(setting->pattern, value, 0, 0))
        return wf_fail(error, WF_ERROR_CONFIG, "%s should be %s, not \"%s\"", setting->name,
                       setting->wanted, value);
    assign(settings, setting, value);
    return TRUE;
}

static gboolean read_address(const WfSettings *settings, GHashTable *addresses, const char *key,
                             const char *value, GError **error)
{
    if (strpbrk(value, ", \t"))
        return wf_fail(error, WF_ERROR_CONFIG, "%s should lead to one mailbox, not \"%s\"", key,
                       value);
    g_autofree char *other = wf_address_mailbox(settings, key, error);
    g_autofree char *mailbox = other ? wf_address_mailbox(settings, value, error) : NULL;
    if (!mailbox)
        return FALSE;
    if (!g_str_equal(other, mailbox))
        g_hash_table_insert(addresses, g_steal_pointer(&other), g_steal_pointer(&mailbox));
    return TRUE;
}

/* A chain of mappings would leave it unclear which mailbox is meant, since the name in the middle
 * would be both a mailbox and another name for one. */
static gboolean check_no_chain(GHashTable *addresses, GError **error)
{
    GHashTableIter iter;
    gpointer other, mailbox;
    g_hash_table_iter_init(&iter, addresses);
    while (g_hash_table_iter_next(&iter, &other, &mailbox))
        if (g_hash_table_contains(addresses, mailbox))
            return wf_fail(error, WF_ERROR_CONFIG,
                           "%s leads to %s, which is itself another mailbox's address",
                           (const char *)other, (const char *)mailbox);
    return TRUE;
}

static gboolean read_addresses(WfSettings *settings, GKeyFile *file, GError **error)
{
    g_autoptr(GHashTable) addresses =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) keys = g_key_file_get_keys(file, ADDRESSES_GROUP, NULL, NULL);
    for (GStrv key = keys; key && *key; key++) {
        g_autofree char *value = wf_settings_file_value(file, ADDRESSES_GROUP, *key);
        if (find_setting(*key))
            return wf_fail(error, WF_ERROR_CONFIG, "put the setting %s above [%s]", *key,
                           ADDRESSES_GROUP);
        if (!read_address(settings, addresses, *key, value, error))
            return FALSE;
    }
    g_hash_table_unref(settings->addresses);
    settings->addresses = g_steal_pointer(&addresses);
    return check_no_chain(settings->addresses, error);
}

static gboolean read_groups(WfSettings *settings, GKeyFile *file, GError **error)
{
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (GStrv group = groups; *group; group++)
        if (!g_str_equal(*group, WF_SETTINGS_GROUP) && !g_str_equal(*group, ADDRESSES_GROUP))
            return wf_fail(error, WF_ERROR_CONFIG, "there is no section [%s]; the only one is [%s]",
                           *group, ADDRESSES_GROUP);

    g_auto(GStrv) keys = g_key_file_get_keys(file, WF_SETTINGS_GROUP, NULL, NULL);
    for (GStrv key = keys; *key; key++) {
        g_autofree char *value = wf_settings_file_value(file, WF_SETTINGS_GROUP, *key);
        if (!read_setting(settings, *key, value, error))
            return FALSE;
    }
    if (settings->urgent_words) {
        settings->urgent_phrases = wf_urgent_words_load(settings->urgent_words, error);
        if (!settings->urgent_phrases)
            return FALSE;
    }
    return wf_vocabulary_find(settings->language, error) && read_addresses(settings, file, error);
}

static gboolean read_file(WfSettings *settings, GError **error)
{
    g_autoptr(GKeyFile) file = wf_settings_file_read(settings->path, error);
    if (!file)
        return FALSE;
    g_autoptr(GError) cause = NULL;
    return read_groups(settings, file, &cause) ||
           wf_fail(error, WF_ERROR_CONFIG, "%s: %s", settings->path, cause->message);
}

/* A settings file that we cannot reach counts as present, so that the error is reported. Going on
 * without it would quietly start a second, private store. */
static gboolean site_has_file(void)
{
    struct stat status;
    return stat(SITE_FILE, &status) == 0 || errno != ENOENT;
}

static char *default_store(const WfSettings *settings)
{
    return settings->path ? g_strdup(SITE_STORE)
                          : g_build_filename(g_get_user_data_dir(), "whyfolder", NULL);
}

WfSettings *wf_settings_load(const char *path, const char *store, GError **error)
{
    if (store && !*store) {
        wf_fail(error, WF_ERROR_USAGE, "the name of the store's directory is empty");
        return NULL;
    }
    g_autoptr(WfSettings) settings = g_new0(WfSettings, 1);
    settings->addresses = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        assign(settings, &table[i], table[i].initial);

    if (path || site_has_file()) {
        settings->path = g_canonicalize_filename(path ? path : SITE_FILE, NULL);
        if (!read_file(settings, error))
            return NULL;
    }
    if (store || !settings->store) {
        g_free(settings->store);
        settings->store = store ? g_canonicalize_filename(store, NULL) : default_store(settings);
    }
    return g_steal_pointer(&settings);
}

void wf_settings_free(WfSettings *settings)
{
    if (!settings)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        void *field = G_STRUCT_MEMBER_P(settings, table[i].offset);
        if (table[i].type == LIST)
            g_strfreev(*(GStrv *)field);
        else if (table[i].type == TEXT || table[i].type == PATH)
            g_free(*(char **)field);
    }
    g_hash_table_unref(settings->addresses);
    g_clear_pointer(&settings->urgent_phrases, wf_urgent_words_unref);
    g_free(settings->path);
    g_free(settings);
}
