/* `users backup` and `users restore`. Root opens the files, and the service account never can. */
#include "learner/address.h"
#include "learner/dump.h"
#include "learner/users.h"
#include "tools/commands.h"
#include "tools/each-user.h"
#include "tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define SUFFIX ".jsonl"

/* What the name of a removed user's dump ends in, after that. */
#define SET_ASIDE ".removed"

static char *backup_path(const WfCall *call, const char *name)
{
    g_autofree char *store = wf_address_store_path(call->settings, name);
    return g_strconcat(call->args[0], strrchr(store, '/'), SUFFIX, NULL);
}

static gboolean dump_one(const WfTurn *turn, GError **error)
{
    FILE *out = fdopen(turn->file, "w");
    if (!out)
        return wf_fail_errno(error, errno, "cannot write the dump");
    gboolean ok = wf_dump(turn->call->mailbox, out, error) &&
                  (fsync(turn->file) == 0 || wf_fail_errno(error, errno, "cannot write the dump"));
    fclose(out);
    return ok;
}

/* The last backup stays until the new one is whole. */
static gboolean back_up(WfCall *call, const char *name, GError **error)
{
    static const WfUserJob job = {dump_one, WF_NEEDS_CHANGE, FALSE};
    g_autofree char *path = backup_path(call, name);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return wf_fail_errno(error, errno, "cannot write in %s", call->args[0]);
    gboolean dumped = wf_each_user_run(call, name, &job, fd);
    close(fd);
    gboolean ok =
        !dumped || rename(draft, path) == 0 || wf_fail_errno(error, errno, "cannot write %s", path);
    if (dumped && ok)
        wf_say("%s: saved in %s.", name, path);
    else
        unlink(draft);
    return ok;
}

static GStrv list_backups(const char *directory, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    if (!entries) {
        wf_fail_errno(error, errno, "cannot read %s", directory);
        return NULL;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *entry; (entry = g_dir_read_name(entries));) {
        if (!g_str_has_suffix(entry, SUFFIX))
            continue;
        g_autofree char *stem = g_strndup(entry, strlen(entry) - strlen(SUFFIX));
        g_autofree char *name = wf_address_from_store_entry(stem);
        if (name)
            g_strv_builder_add(builder, name);
    }
    return g_strv_builder_end(builder);
}

/* They are not deleted, since removing a user is also the first step in replacing a damaged store.
 */
static gboolean set_aside_removed(const WfCall *call, GError **error)
{
    g_auto(GStrv) names = list_backups(call->args[0], error);
    for (GStrv name = names; name && *name; name++) {
        if (!wf_users_was_removed(call->settings, *name))
            continue;
        g_autofree char *path = backup_path(call, *name);
        g_autofree char *aside = g_strconcat(path, SET_ASIDE, NULL);
        if (rename(path, aside) != 0)
            return wf_fail_errno(error, errno, "cannot rename %s", path);
        wf_say("%s was removed: delete %s unless you mean to restore them.", *name, aside);
    }
    return names != NULL;
}

static gboolean run_backup(WfCall *call, GError **error)
{
    if (!wf_each_user_prepare(call, FALSE, error))
        return FALSE;
    g_auto(GStrv) names = wf_each_user_names(call, call->args + 1, error);
    if (names && g_mkdir_with_parents(call->args[0], 0700) < 0)
        return wf_fail_errno(error, errno, "cannot create %s", call->args[0]);
    for (GStrv name = names; name && *name; name++)
        if (!back_up(call, *name, error))
            return FALSE;
    return names && set_aside_removed(call, error);
}

const WfCommand wf_command_users_backup = {
    .name = "users backup",
    .arguments = "DIRECTORY [USER...]",
    .summary = "Save a dump of these users, or of all",
    .details = "It is safe while mail is delivered and learned. The dumps hold the text of mail.",
    .example = "whyfolder users backup /var/backups/whyfolder",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .run = run_backup,
};

static gboolean restore_one(const WfTurn *turn, GError **error)
{
    WfMailbox *mailbox = turn->call->mailbox;
    g_autofree char *path = backup_path(turn->call, wf_mailbox_name(mailbox));
    FILE *in = fdopen(turn->file, "r");
    if (!in)
        return wf_fail_errno(error, errno, "cannot read %s", path);
    guint messages;
    gboolean ok = wf_restore(mailbox, in, path, wf_progress, &messages, error);
    fclose(in);
    if (ok)
        wf_say("%s: restored %u message%s.", wf_mailbox_name(mailbox), messages,
               wf_plural(messages));
    return ok;
}

/* The dump of a removed user counts only if they were asked for by name. */
static void restore_user(WfCall *call, const char *name)
{
    static const WfUserJob job = {restore_one, WF_NEEDS_ENROL, FALSE};
    if (call->count == 1 && wf_users_was_removed(call->settings, name)) {
        wf_say("%s was removed, and stays so. To restore them, name them.", name);
        return;
    }
    g_autofree char *path = backup_path(call, name);
    g_autofree char *aside = g_strconcat(path, SET_ASIDE, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        fd = open(aside, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        g_autoptr(GError) problem = NULL;
        wf_fail_errno(&problem, errno, "cannot read %s", path);
        wf_call_complain(call, problem);
        return;
    }
    wf_each_user_run(call, name, &job, fd);
    close(fd);
}

static gboolean run_restore(WfCall *call, GError **error)
{
    if (!wf_each_user_prepare(call, TRUE, error))
        return FALSE;
    g_auto(GStrv) names = call->count > 1 ? wf_each_user_names(call, call->args + 1, error)
                                          : list_backups(call->args[0], error);
    if (names && !*names)
        return wf_fail(error, WF_ERROR_NO_INPUT, "%s holds no backup", call->args[0]);
    for (GStrv name = names; name && *name; name++)
        restore_user(call, *name);
    return names != NULL;
}

const WfCommand wf_command_users_restore = {
    .name = "users restore",
    .arguments = "DIRECTORY [USER...]",
    .summary = "Restore these users, or all, from a backup",
    .details = "It replaces what is stored for each, and cannot be undone. A store that is\n"
               "damaged must go first, by \"whyfolder users remove\".",
    .example = "whyfolder users restore /var/backups/whyfolder bo@example.org",
    .least = 1,
    .most = WF_ANY_NUMBER,
    .run = run_restore,
};
