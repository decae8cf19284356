/* sudo -u ACCOUNT whyfolder-self COMMAND...
 *
 * Lets a shell user at their own store on a server, and at nothing else that the service account
 * can reach. It runs whyfolder with a command line that it builds itself, from the table below. */
#include "learner/account.h"
#include "learner/address.h"
#include "learner/error.h"
#include "learner/helper.h"
#include "learner/users.h"
#include "tools/output.h"
#include "tools/paste.h"

#include <errno.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#define ANY G_MAXUINT
#define DECIMAL 10

typedef struct {
    const char *name;
    guint words;         /* how many may follow; any more must be the ids of messages */
    const char *options; /* each between spaces; "=" ends one that takes a value */
} Allowed;

/* No option or argument that names a file, a store or a user may be added here. */
static const Allowed allowed[] = {
    {"status", 0, ""},
    {"folders suggest", 0, " all "}, /* before "folders", which would take these for its own */
    {"folders accept", ANY, " all as= without= "},
    {"folders", 0, ""},
    {"recent", 0, " all unsure misfiled search= count= "},
    {"summary", 0, ""},
    {"trend", 0, " weekly count= "},
    {"classify", 0, ""},
    {"explain", 0, " style= instead= "},
    {"inspect", 0, ""},
    {"learn", 1, " move create "},
    {"sort", 0, " move "},
    {"forget", 0, ""},
    {"keyword add", ANY, " strong strongest about= "},
    {"keyword stronger", ANY, " about= "},
    {"keyword weaker", ANY, " about= "},
    {"keyword against", ANY, " about= "},
    {"keyword ignore", ANY, " about= "},
    {"keyword remove", ANY, " about= "},
    {"keyword list", 1, ""},
    {"keyword suggest", 1, " like= "},
    {"rule add", ANY, " about= create "},
    {"rule remove", ANY, " about= "},
    {"rule move", 2, ""},
    {"rule list", 0, ""},
    {"rule suggest", 1, ""},
    {"group add", ANY, ""},
    {"group remove", ANY, ""},
    {"group list", 0, ""},
    {"habit list", 0, ""},
    {"habit lift", ANY, ""},
    {"cotrain", 0, ""},
    {"filing", ANY, " add-rules "},
    {"set", 2, ""},
    {"method", 1, ""},
    {"history", 0, ""},
    {"undo", 0, ""},
    {"moves", 0, ""},
    {"compact", 0, ""},
    {"dump", 0, ""},
    {"concept list", 0, ""},
    {"concept status", 1, ""},
    {"concept strictness", 2, ""},
    {"concept back", 2, ""},
    {"concept delete", 1, ""},
};

static const Allowed *find_command(char ***args, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *two = (*args)[0] ? g_strconcat((*args)[0], " ", (*args)[1], NULL) : NULL;
    for (guint i = 0; i < G_N_ELEMENTS(allowed); i++) {
        gboolean is_family = strchr(allowed[i].name, ' ') != NULL;
        if (g_strcmp0(allowed[i].name, is_family ? two : **args) == 0) {
            *args += is_family ? 2 : 1;
            return &allowed[i];
        }
        g_string_append_printf(names, "%s%s", i ? ", " : "", allowed[i].name);
    }
    wf_fail(error, WF_ERROR_USAGE, "through whyfolder-self, start with one of: %s", names->str);
    return NULL;
}

static gboolean allows(const Allowed *command, const char *name, gboolean with_value)
{
    g_autofree char *entry = g_strconcat(" ", name, with_value ? "= " : " ", NULL);
    return !strchr(name, ' ') &&
           (strstr(command->options, entry) || strstr(" json help dry-run ", entry));
}

/* whyfolder runs in the root directory, so it cannot take such a word for a file. */
static gboolean is_id(const char *word)
{
    g_autofree char *path = g_strconcat("/", word, NULL);
    return !word[strspn(word, G_CSET_DIGITS "abcdef")] && !g_file_test(path, G_FILE_TEST_EXISTS);
}

/* An option goes on as one word, so that its value cannot be read as anything else. */
static gboolean take_option(const Allowed *command, char ***args, GStrvBuilder *argv,
                            GError **error)
{
    const char *given = **args;
    g_auto(GStrv) parts = g_strsplit(g_str_has_prefix(given, "--") ? given + 2 : given, "=", 2);
    if (!parts[1] && allows(command, parts[0], FALSE)) {
        g_strv_builder_add(argv, given);
        return TRUE;
    }
    if (!allows(command, parts[0], TRUE))
        return wf_fail(error, WF_ERROR_PERMISSION, "%s cannot be used through whyfolder-self",
                       given);
    const char *value = parts[1] ? parts[1] : *++*args;
    if (!value)
        return wf_fail(error, WF_ERROR_USAGE, "%s needs a value", given);
    if (g_str_equal(parts[0], "about") && !is_id(value))
        return wf_fail(error, WF_ERROR_PERMISSION,
                       "through whyfolder-self, --about takes the id that \"recent\" shows");
    g_autofree char *option = g_strconcat("--", parts[0], "=", value, NULL);
    g_strv_builder_add(argv, option);
    return TRUE;
}

static gboolean take_command(char **args, GStrvBuilder *argv, GError **error)
{
    const Allowed *command = find_command(&args, error);
    if (!command)
        return FALSE;
    g_auto(GStrv) name = g_strsplit(command->name, " ", -1);
    g_strv_builder_addv(argv, (const char **)name);

    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (gboolean options_ended = FALSE; *args; args++) {
        if (options_ended || **args != '-')
            g_ptr_array_add(words, *args);
        else if (g_str_equal(*args, "--"))
            options_ended = TRUE;
        else if (!take_option(command, &args, argv, error))
            return FALSE;
    }
    for (guint i = command->words; i < words->len; i++)
        if (!is_id(words->pdata[i]))
            return wf_fail(error, WF_ERROR_PERMISSION,
                           "\"%s\" is one word too many: through whyfolder-self, a message comes "
                           "on standard input, or by the id that \"recent\" shows",
                           (char *)words->pdata[i]);
    g_ptr_array_add(words, NULL);
    g_strv_builder_add(argv, "--");
    g_strv_builder_addv(argv, (const char **)words->pdata);
    return TRUE;
}

/* sudo sets this variable itself, whatever the caller had in it. */
static char *callers_login(GError **error)
{
    const char *text = g_getenv("SUDO_UID");
    guint64 uid;
    const struct passwd *entry =
        text && g_ascii_string_to_unsigned(text, DECIMAL, 0, G_MAXUINT32, &uid, NULL)
            ? getpwuid((uid_t)uid)
            : NULL;
    if (!entry)
        wf_fail(error, WF_ERROR_PERMISSION, "run this through sudo; see whyfolder-users(8)");
    return entry ? g_strdup(entry->pw_name) : NULL;
}

static char *mailbox_of(const WfSettings *settings, const char *login, GError **error)
{
    g_autofree char *name = wf_address_login_mailbox(settings, login, error);
    return name && wf_users_check(settings, name, error) ? g_steal_pointer(&name) : NULL;
}

static gboolean run(char **args, GError **error)
{
    g_autofree char *login = callers_login(error);
    g_autoptr(WfSettings) settings = login ? wf_settings_load(NULL, NULL, error) : NULL;
    if (!settings)
        return FALSE;
    if (!settings->path)
        return wf_fail(error, WF_ERROR_CONFIG, "this server has no whyfolder.conf");
    g_autofree char *name =
        wf_account_assume(settings, FALSE, error) ? mailbox_of(settings, login, error) : NULL;
    if (!name)
        return FALSE;

    g_autofree char *program = wf_helper_main_path();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, WF_SELF_PROGRAM, "--user", name, NULL);
    if (!take_command(args, builder, error))
        return FALSE;
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    char path[] = "PATH=/usr/local/bin:/usr/bin:/bin";
    if (chdir("/") == 0)
        execve(program, argv, (char *[]){path, NULL});
    return wf_fail_errno(error, errno, "cannot run %s", program);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    run(argv + MIN(argc, 1), &error);
    g_assert(error);
    wf_warn("%s", error->message);
    return wf_error_exit_status(error);
}
