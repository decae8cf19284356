/* The `users` commands, except those for backups. */
#include "learner/users.h"
#include "learner/account.h"
#include "learner/address.h"
#include "learner/doveadm.h"
#include "learner/feedback.h"
#include "learner/import.h"
#include "learner/namespaces.h"
#include "learner/own-script.h"
#include "learner/sort.h"
#include "learner/status.h"
#include "tools/commands.h"
#include "tools/each-user.h"
#include "tools/output.h"
#include "tools/summary-mail.h"

static gboolean all;
static gboolean add_rules;

static const GOptionEntry every_user_options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Every enrolled user", NULL},
    G_OPTION_ENTRY_NULL,
};

static gboolean run_for(WfCall *call, char **addresses, const WfUserJob *job, GError **error)
{
    g_auto(GStrv) names = wf_each_user_names(call, addresses, error);
    for (GStrv name = names; name && *name; name++)
        wf_each_user_run(call, *name, job, -1);
    return names != NULL;
}

static gboolean check_choice(char **names, GError **error)
{
    return all != (*names != NULL) ||
           wf_fail(error, WF_ERROR_USAGE, "either name users or say --all");
}

static void report_import(WfCall *call, const WfImported *imported)
{
    const char *name = wf_mailbox_name(call->mailbox);
    guint messages = 0;
    guint read = 0;
    for (guint i = 0; i < imported->folders->len; i++) {
        const WfImportedFolder *folder = g_ptr_array_index(imported->folders, i);
        messages += folder->messages;
        read += folder->read;
        if (folder->unreadable) {
            g_autoptr(GError) error =
                g_error_new(WF_ERROR, WF_ERROR_IO, "%s: %s", name, folder->skipped);
            wf_call_complain(call, error);
        }
    }
    if (imported->problems->len > 0)
        wf_warn("%s: skipped %u, such as: %s", name, imported->problems->len,
                (char *)g_ptr_array_index(imported->problems, 0));
    if (call->json)
        wf_print_json(json_pack("{ss si si si}", "mailbox", name, "messages", (int)messages, "read",
                                (int)read, "moved", (int)imported->moved));
    else
        wf_say("%s: %u message%s, %u new, %u moved.", name, messages, wf_plural(messages), read,
               imported->moved);
}

static WfSource *open_mail(const WfTurn *turn, GError **error)
{
    const WfCall *call = turn->call;
    if (!call->settings->mail_path)
        return wf_dovecot_source(call->settings, turn->doveadm, error);
    g_autofree char *path =
        wf_users_mail_path(call->settings, wf_mailbox_name(call->mailbox), error);
    return path ? wf_source_open(path, error) : NULL;
}

static gboolean needs_doveadm(const WfSettings *settings)
{
    return !settings->mail_path || wf_dovecot_is_configured(settings);
}

/* Keeps beside the store what only root can ask Dovecot: its namespaces, and the user's own Sieve
 * script. A failure stops no import. With mail_path, Dovecot need not know the user at all.
 * Returns FALSE if the user has a script that cannot be read. */
static gboolean copy_from_dovecot(const WfTurn *turn)
{
    WfCall *call = turn->call;
    const char *name = wf_mailbox_name(call->mailbox);
    g_autofree char *directory = wf_address_store_path(call->settings, name);
    g_autoptr(GError) error = NULL;
    g_autofree char *script = NULL;
    guint added = 0;
    if (turn->doveadm && wf_namespaces_remember(turn->doveadm, directory, &error) &&
        (script = wf_own_script_fetch(turn->doveadm, &error)))
        wf_own_script_update(call->mailbox, script, &added, &error);
    if (added)
        wf_warn("%s: added %u rule%s for mail that their Sieve script keeps in the inbox", name,
                added, wf_plural(added));
    if (error && !call->settings->mail_path && !g_error_matches(error, WF_ERROR, WF_ERROR_NO_USER))
        wf_warn("%s: cannot read their Sieve script or Dovecot's namespaces: %s", name,
                error->message);
    return !g_error_matches(error, WF_ERROR, WF_ERROR_NO_INPUT);
}

static void summarise(WfCall *call, WfSource *source)
{
    const char *name = wf_mailbox_name(call->mailbox);
    g_autoptr(GError) problem = NULL;
    guint told;
    if (!wf_summary_deliver(call->mailbox, source, wf_summary_mail, &told, &problem))
        wf_warn("%s: %s", name, problem->message);
    else if (told && !call->json)
        wf_say("%s: added a summary of %u message%s.", name, told, wf_plural(told));
}

static void file_read_mail(WfCall *call, WfSource *source)
{
    const char *name = wf_mailbox_name(call->mailbox);
    g_autoptr(GError) problem = NULL;
    g_autoptr(WfSortReport) sorted = wf_sort_read_mail(call->mailbox, source, &problem);
    if (!sorted) {
        wf_warn("%s: mail that has been read is not filed: %s", name, problem->message);
        return;
    }
    guint moved = 0;
    const char *cause = NULL;
    for (guint i = 0; i < sorted->messages->len; i++) {
        const WfSortedMessage *message = g_ptr_array_index(sorted->messages, i);
        moved += !message->stays;
        cause = message->stays ? message->stays : cause;
    }
    if (moved && !call->json)
        wf_say("%s: filed %u message%s that had been read.", name, moved, wf_plural(moved));
    if (sorted->failed)
        wf_warn("%s: %u message%s could not be moved: %s", name, sorted->failed,
                wf_plural(sorted->failed), cause);
}

static gboolean import_one(const WfTurn *turn, GError **error)
{
    WfMailbox *mailbox = turn->call->mailbox;
    /* The import learns waiting moves, which takes the namespaces. A new user has no moves, and no
     * directory to copy into until the import has made it. */
    gboolean enrolled = wf_mailbox_is_enrolled(mailbox);
    if (enrolled)
        copy_from_dovecot(turn);
    g_autoptr(WfSource) source = open_mail(turn, error);
    g_autoptr(WfImported) imported =
        source ? wf_import_whole(mailbox, source, wf_progress, error) : NULL;
    if (imported && !enrolled)
        copy_from_dovecot(turn);
    if (imported)
        report_import(turn->call, imported);
    if (!imported || !wf_compact_if_wasteful(mailbox, error))
        return FALSE;
    /* These two only warn. A site may keep mbox files or let us only read its mail, and one user's
     * choice must not then make its timer fail. */
    summarise(turn->call, source);
    file_read_mail(turn->call, source);
    return TRUE;
}

static gboolean run_add(WfCall *call, GError **error)
{
    if (!check_choice(call->args, error) || !wf_each_user_prepare(call, TRUE, error))
        return FALSE;
    g_auto(GStrv) addresses = all ? wf_doveadm_users(call->settings, error) : g_strdupv(call->args);
    if (addresses && !*addresses)
        return wf_fail(error, WF_ERROR_NO_USER, "Dovecot lists no users; name them instead");
    const WfUserJob job = {import_one, WF_NEEDS_ENROL, needs_doveadm(call->settings)};
    return addresses && run_for(call, addresses, &job, error);
}

static const GOptionEntry add_options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Every user that Dovecot lists", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_users_add = {
    .name = "users add",
    .arguments = "USER...",
    .summary = "Enrol users, and learn from their mail",
    .details = "Their mail is found through doveadm, or by the setting mail_path. Filing starts\n"
               "off for each.",
    .example = "whyfolder users add bo@example.org\n"
               "whyfolder users add --all",
    .options = add_options,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .run = run_add,
};

/* A user who has left the site is no failure of the timer that imports everybody. */
static void import_if_present(WfCall *call, const char *name)
{
    const WfUserJob job = {import_one, WF_NEEDS_CHANGE, needs_doveadm(call->settings)};
    int status = call->status;
    if (wf_each_user_run(call, name, &job, -1))
        return;
    g_autoptr(GError) error = NULL;
    g_free(wf_users_find(call->settings, name, &error));
    if (!g_error_matches(error, WF_ERROR, WF_ERROR_NO_USER))
        return;
    wf_warn("%s is gone or renamed, and was passed over; \"whyfolder doctor\" says what to do",
            name);
    call->status = status;
}

static gboolean is_new(const WfSettings *settings, const char *name)
{
    /* With mail_path, a user has no directory until their first mail has come. */
    g_autofree char *found = NULL;
    return !wf_users_check(settings, name, NULL) && !wf_users_was_removed(settings, name) &&
           (found = wf_users_find(settings, name, NULL)) && g_str_equal(found, name);
}

static gboolean enrol_new_users(WfCall *call, GError **error)
{
    const WfUserJob job = {import_one, WF_NEEDS_ENROL, needs_doveadm(call->settings)};
    g_auto(GStrv) addresses = wf_doveadm_users(call->settings, error);
    if (!addresses || !wf_account_create_store(call->settings, error))
        return FALSE;
    for (GStrv address = addresses; *address; address++) {
        g_autofree char *name = wf_address_mailbox(call->settings, *address, NULL);
        if (name && is_new(call->settings, name))
            wf_each_user_run(call, name, &job, -1);
    }
    return TRUE;
}

static gboolean run_import(WfCall *call, GError **error)
{
    if (!wf_each_user_prepare(call, FALSE, error))
        return FALSE;
    const WfUserJob job = {import_one, WF_NEEDS_CHANGE, needs_doveadm(call->settings)};
    if (call->count > 0)
        return run_for(call, call->args, &job, error);
    g_auto(GStrv) names = wf_users_list(call->settings, error);
    for (GStrv name = names; name && *name; name++)
        import_if_present(call, *name);
    return names && (!call->settings->enrol_new_users || enrol_new_users(call, error));
}

const WfCommand wf_command_users_import = {
    .name = "users import",
    .arguments = "[USER...]",
    .summary = "Catch up with the mail of these users, or of all",
    .details = "Run it from a timer. One user's failure stops no other. It enrols nobody,\n"
               "unless the setting enrol_new_users is on. It also adds the daily summaries, and\n"
               "files the mail of users who chose \"set when read\".",
    .example = "whyfolder users import",
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .run = run_import,
};

static gboolean list_one(const WfTurn *turn, GError **error)
{
    const WfCall *call = turn->call;
    const char *name = wf_mailbox_name(call->mailbox);
    g_autoptr(WfMailboxStatus) status = wf_status(call->mailbox, error);
    if (!status)
        return FALSE;
    if (call->json) {
        wf_print_json(json_pack(
            "{ss sb si sI so si}", "mailbox", name, "filing", status->filing, "messages",
            (int)status->messages, "store_bytes", (json_int_t)status->store_bytes, "last_learned",
            status->learned_from ? json_integer(status->learned_at) : json_null(), "moves_waiting",
            (int)status->moves_waiting));
        return TRUE;
    }
    g_autofree char *size = g_format_size(status->store_bytes);
    g_autofree char *when = status->learned_from ? wf_time_text(status->learned_at) : NULL;
    g_autofree char *waiting = g_strdup_printf(", %u moves waiting", status->moves_waiting);
    wf_say("%s: filing %s, %u message%s, %s, last learned %s%s", name,
           status->filing ? "on" : "off", status->messages, wf_plural(status->messages), size,
           when ? when : "never", status->moves_waiting ? waiting : "");
    return TRUE;
}

static gboolean run_list(WfCall *call, GError **error)
{
    static const WfUserJob job = {list_one, WF_NEEDS_READ, FALSE};
    return wf_each_user_prepare(call, FALSE, error) && run_for(call, call->args, &job, error);
}

const WfCommand wf_command_users_list = {
    .name = "users list",
    .summary = "List the enrolled users",
    .example = "whyfolder users list",
    .json = TRUE,
    .run = run_list,
};

/* Adds the inbox rules that the user's own Sieve script needs, unless rules cannot express all of
 * it. In that case turning filing on fails, and says why. */
static gboolean add_script_rules(const WfCall *call, GError **error)
{
    g_auto(WfOverrides) overrides = {0};
    if (!wf_own_script_overrides(call->mailbox, NULL, &overrides, error))
        return FALSE;
    guint count = overrides.tests->len ? 0 : overrides.rules->len;
    if (count && !wf_own_script_add_rules(call->mailbox, &overrides, error))
        return FALSE;
    if (count && !call->json)
        wf_say("%s: added %u rule%s for mail that their Sieve script keeps in the inbox.",
               wf_mailbox_name(call->mailbox), count, wf_plural(count));
    return TRUE;
}

static gboolean switch_filing(const WfTurn *turn, GError **error)
{
    WfCall *call = turn->call;
    const char *name = wf_mailbox_name(call->mailbox);
    gboolean on = g_str_equal(call->args[0], "on");
    if (on && !copy_from_dovecot(turn))
        return wf_fail(error, WF_ERROR_NO_INPUT,
                       "filing cannot be turned on until their Sieve script can be read");
    if ((add_rules && !add_script_rules(call, error)) ||
        !wf_set_option(call->mailbox, "filing", call->args[0], NULL, error))
        return FALSE;
    if (call->json)
        wf_print_json(json_pack("{ss sb}", "mailbox", name, "filing", on));
    else
        wf_say("%s: filing is %s.", name, call->args[0]);
    return TRUE;
}

static gboolean run_filing(WfCall *call, GError **error)
{
    if (!g_str_equal(call->args[0], "on") && !g_str_equal(call->args[0], "off"))
        return wf_fail(error, WF_ERROR_USAGE, "\"%s\" is neither on nor off", call->args[0]);
    if (add_rules && !g_str_equal(call->args[0], "on"))
        return wf_fail(error, WF_ERROR_USAGE, "--add-rules goes only with \"on\"");
    if (!check_choice(call->args + 1, error) || !wf_each_user_prepare(call, FALSE, error))
        return FALSE;
    const WfUserJob job = {switch_filing, WF_NEEDS_CHANGE,
                           wf_dovecot_is_configured(call->settings)};
    return run_for(call, call->args + 1, &job, error);
}

static const GOptionEntry filing_options[] = {
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Every enrolled user", NULL},
    {"add-rules", 0, 0, G_OPTION_ARG_NONE, &add_rules,
     "Add the inbox rules that users' own Sieve scripts need", NULL},
    G_OPTION_ENTRY_NULL,
};

const WfCommand wf_command_users_filing = {
    .name = "users filing",
    .arguments = "on|off USER...",
    .summary = "Switch filing on or off for these users, or for all",
    .details = "Each user can switch it back, or undo it. Filing stays off for a user whose own\n"
               "Sieve script keeps mail that filing would move.",
    .example = "whyfolder users filing on ana@example.org bo@example.org\n"
               "whyfolder users filing off --all",
    .options = filing_options,
    .least = 1,
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .run = run_filing,
};

static gboolean compact_one(const WfTurn *turn, GError **error)
{
    return wf_command_compact.run(turn->call, error);
}

static gboolean run_compact(WfCall *call, GError **error)
{
    static const WfUserJob job = {compact_one, WF_NEEDS_CHANGE, FALSE};
    return wf_each_user_prepare(call, FALSE, error) && run_for(call, call->args, &job, error);
}

const WfCommand wf_command_users_compact = {
    .name = "users compact",
    .arguments = "[USER...]",
    .summary = "Compact the stores of these users, or of all",
    .example = "whyfolder users compact",
    .most = WF_ANY_NUMBER,
    .json = TRUE,
    .run = run_compact,
};

/* A store under a name that the site does not use would sort nobody's mail. */
static gboolean check_new_name(const WfSettings *settings, const char *name, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *found = wf_users_find(settings, name, &problem);
    /* With mail_path, a user has no directory until their mail has come or has been moved. */
    if (!found && settings->mail_path) {
        wf_warn("%s; check the name, unless their mail is still to be moved", problem->message);
        return TRUE;
    }
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_NO_USER))
        return wf_fail_hint(error, WF_ERROR_NO_USER, "rename the user on the mail server first",
                            "%s", problem->message);
    if (!found) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    return g_str_equal(found, name) ||
           wf_fail(error, WF_ERROR_NO_USER, "%s is only another name for the user %s", name, found);
}

static gboolean run_rename(WfCall *call, GError **error)
{
    if (!wf_each_user_prepare(call, FALSE, error))
        return FALSE;
    /* On many sites only root can ask Dovecot, so the name is checked before root is given up. */
    g_auto(GStrv) names = wf_each_user_names(call, call->args, error);
    if (!names || !check_new_name(call->settings, names[1], error) ||
        !wf_account_assume(call->settings, FALSE, error) ||
        !wf_users_rename(call->settings, names[0], names[1], error))
        return FALSE;
    wf_say("%s is now %s.", names[0], names[1]);
    return TRUE;
}

const WfCommand wf_command_users_rename = {
    .name = "users rename",
    .arguments = "OLD NEW",
    .summary = "Give a user's store to their new address",
    .details = "Rename the user on the mail server first.",
    .example = "whyfolder users rename bo@example.org bo.lind@example.org",
    .least = 2,
    .most = 2,
    .run = run_rename,
};

/* Removing opens no store, and so needs no separate process for each user. */
static GStrv names_as_account(WfCall *call, GError **error)
{
    if (!wf_each_user_prepare(call, FALSE, error) ||
        !wf_account_assume(call->settings, FALSE, error))
        return NULL;
    return wf_each_user_names(call, call->args, error);
}

static gboolean run_remove(WfCall *call, GError **error)
{
    g_auto(GStrv) names = check_choice(call->args, error) ? names_as_account(call, error) : NULL;
    for (GStrv name = names; name && *name; name++) {
        g_autoptr(GError) problem = NULL;
        if (wf_users_remove(call->settings, *name, &problem))
            wf_say("Removed %s.", *name);
        else
            wf_call_complain(call, problem);
    }
    if (names && all)
        wf_users_clear_removed(call->settings);
    return names != NULL;
}

const WfCommand wf_command_users_remove = {
    .name = "users remove",
    .arguments = "USER...",
    .summary = "Delete all that is kept of users",
    .details = "This cannot be undone. Their mail stays where it is.",
    .example = "whyfolder users remove bo@example.org",
    .options = every_user_options,
    .most = WF_ANY_NUMBER,
    .run = run_remove,
};
