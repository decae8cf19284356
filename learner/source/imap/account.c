#include "learner/source/imap/account.h"

#include "learner/base/settings-file.h"
#include "learner/error.h"

#include <string.h>
#include <sys/stat.h>

void wf_imap_account_free(WfImapAccount *account)
{
    if (!account)
        return;
    wf_imap_url_free(account->url);
    g_free(account->file);
    g_free(account->password_command);
    g_free(account->token_command);
    g_free(account->ca_file);
    g_free(account->master_user);
    g_free(account->typed);
    g_free(account->refused);
    g_free(account);
}

static gboolean read_setting(WfImapAccount *account, GKeyFile *file, const char *section,
                             const char *key, GError **error)
{
    char **field = g_str_equal(key, "password_command") ? &account->password_command
                   : g_str_equal(key, "token_command")  ? &account->token_command
                   : g_str_equal(key, "ca_file")        ? &account->ca_file
                   : g_str_equal(key, "master_user")    ? &account->master_user
                                                        : NULL;
    if (!field)
        return wf_fail(error, WF_ERROR_CONFIG,
                       "%s: there is no setting \"%s\"; there are password_command, token_command, "
                       "ca_file and master_user",
                       account->file, key);
    g_free(*field);
    *field = wf_settings_file_value(file, section, key);
    if (!**field)
        g_clear_pointer(field, g_free);
    return TRUE;
}

/* Reads the sections that name the account itself if `own`, and else those of its whole server. */
static gboolean read_sections(WfImapAccount *account, GKeyFile *file, gboolean own, GError **error)
{
    const WfImapUrl *wanted = account->url;
    g_auto(GStrv) sections = g_key_file_get_groups(file, NULL);
    for (GStrv section = sections; *section; section++) {
        g_auto(GStrv) keys = g_key_file_get_keys(file, *section, NULL, NULL);
        g_autoptr(WfImapUrl) url = wf_imap_url_parse(*section, NULL);
        /* A command for every account would hand the password to a mistyped server. */
        if (!url && *keys)
            return wf_fail(error, WF_ERROR_CONFIG,
                           "%s: put %s under its account's address, such as [%s]", account->file,
                           *keys, wanted->text);
        if (!url || !g_str_equal(url->host, wanted->host) || url->port != wanted->port ||
            g_strcmp0(url->user, own ? wanted->user : NULL) != 0)
            continue;
        for (GStrv key = keys; *key; key++)
            if (!read_setting(account, file, *section, *key, error))
                return FALSE;
    }
    return TRUE;
}

static gboolean read_file(WfImapAccount *account, GError **error)
{
    struct stat status;
    if (stat(account->file, &status) != 0)
        return TRUE;
    if (status.st_mode & S_IWOTH)
        return wf_fail_hint(error, WF_ERROR_CONFIG, "\"chmod 600\" cures that",
                            "%s names commands to run, and anyone can change it", account->file);
    g_autoptr(GKeyFile) file = wf_settings_file_read(account->file, error);
    if (!file || !read_sections(account, file, FALSE, error) ||
        !read_sections(account, file, TRUE, error))
        return FALSE;
    if (account->ca_file) {
        g_autofree char *typed = account->ca_file;
        g_autofree char *beside = g_path_get_dirname(account->file);
        account->ca_file = g_str_has_prefix(typed, "~/")
                               ? g_build_filename(g_get_home_dir(), typed + 2, NULL)
                               : g_canonicalize_filename(typed, beside);
    }
    return !account->token_command || (!account->password_command && !account->master_user) ||
           wf_fail(error, WF_ERROR_CONFIG,
                   "%s: token_command cannot be used with password_command or master_user",
                   account->file);
}

WfImapAccount *wf_imap_account_load(const char *url, WfPasswordFunc ask, GError **error)
{
    g_autoptr(WfImapAccount) account = g_new0(WfImapAccount, 1);
    account->ask = ask;
    account->file = g_build_filename(g_get_user_config_dir(), "whyfolder", "accounts", NULL);
    account->url = wf_imap_url_parse(url, error);
    return account->url && read_file(account, error) ? g_steal_pointer(&account) : NULL;
}

/* No error quotes the command, in which a user may have written the password itself. */
static char *run_command(const WfImapAccount *account, GError **error)
{
    const char *setting = account->token_command ? "token_command" : "password_command";
    char *command = account->token_command ? account->token_command : account->password_command;
    g_autofree char *output = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", command, NULL}, NULL, G_SPAWN_DEFAULT, NULL,
                      NULL, &output, NULL, &status, &cause) ||
        !g_spawn_check_wait_status(status, &cause)) {
        /* A locked keyring, or a token that cannot be renewed without the network, may pass. */
        wf_fail(error, WF_ERROR_BUSY, "the %s in %s failed: %s", setting, account->file,
                cause->message);
        return NULL;
    }
    /* Password managers print the password on the first line, and notes after it. */
    gsize length = strcspn(output, "\r\n");
    if (length == 0)
        wf_fail(error, WF_ERROR_CONFIG, "the %s in %s printed nothing", setting, account->file);
    return length ? g_strndup(output, length) : NULL;
}

char *wf_imap_account_secret(WfImapAccount *account, GError **error)
{
    if (account->password_command || account->token_command)
        return run_command(account, error);
    g_autofree char *prompt = g_strdup_printf(
        "Password for %s at %s: ", account->master_user ? account->master_user : account->url->user,
        account->url->host);
    if (!account->typed && account->ask)
        account->typed = account->ask(prompt);
    if (account->typed && *account->typed)
        return g_strdup(account->typed);
    g_autofree char *hint = g_strdup_printf(
        "give it a password_command in %s, as \"man whyfolder-imap\" shows", account->file);
    /* An empty password is not sent, since the server would count it as a failed attempt. */
    wf_fail_hint(error, WF_ERROR_CONFIG, hint, "%s %s",
                 account->typed ? "no password was typed for"
                                : "there is no terminal to ask for the password of",
                 account->url->text);
    return NULL;
}
