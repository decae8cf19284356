#include "learner/users.h"

#include "learner/address.h"
#include "learner/base/compare.h"
#include "learner/core/mailbox-private.h"
#include "learner/doveadm.h"
#include "learner/error.h"
#include "learner/moves.h"
#include "learner/store/upkeep.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <pwd.h>
#include <unistd.h>

/* A directory beside the stores, with an empty file for each mailbox that was removed. */
#define REMOVED ".removed"

/* A store that we may not look into counts as enrolled, so that whoever opens it is told why that
 * fails. */
static gboolean is_enrolled(const WfSettings *settings, const char *name)
{
    g_autofree char *directory = wf_address_store_path(settings, name);
    g_autofree char *data = g_build_filename(directory, WF_DATA_FILE, NULL);
    return access(data, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

GStrv wf_users_list(const WfSettings *settings, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(settings->store, 0, NULL);
    if (!entries && errno != ENOENT) {
        wf_fail_errno(error, errno, "cannot read %s", settings->store);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new();
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *name = wf_address_from_store_entry(entry);
        if (name && is_enrolled(settings, name))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    g_ptr_array_sort(names, wf_compare_strings);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

gboolean wf_users_check(const WfSettings *settings, const char *name, GError **error)
{
    return is_enrolled(settings, name) ||
           wf_fail(error, WF_ERROR_NO_USER, "%s is not enrolled in %s", name, settings->store);
}

static char *removal_path(const WfSettings *settings, const char *name)
{
    g_autofree char *directory = wf_address_store_path(settings, name);
    return g_build_filename(settings->store, REMOVED, strrchr(directory, '/'), NULL);
}

static gboolean record_removal(const WfSettings *settings, const char *name, GError **error)
{
    g_autofree char *path = removal_path(settings, name);
    g_autofree char *directory = g_path_get_dirname(path);
    int fd = g_mkdir_with_parents(directory, 0700) == 0 ? g_creat(path, 0600) : -1;
    return fd >= 0 ? g_close(fd, error) : wf_fail_errno(error, errno, "cannot create %s", path);
}

gboolean wf_users_was_removed(const WfSettings *settings, const char *name)
{
    g_autofree char *path = removal_path(settings, name);
    return g_file_test(path, G_FILE_TEST_EXISTS) && !is_enrolled(settings, name);
}

void wf_users_clear_removed(const WfSettings *settings)
{
    g_autofree char *directory = g_build_filename(settings->store, REMOVED, NULL);
    g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(directory, entry, NULL);
        g_unlink(path);
    }
    g_rmdir(directory);
}

gboolean wf_users_rename(const WfSettings *settings, const char *name, const char *to,
                         GError **error)
{
    if (!wf_users_check(settings, name, error))
        return FALSE;
    if (is_enrolled(settings, to))
        return wf_fail(error, WF_ERROR_USAGE, "%s is enrolled already", to);
    g_autofree char *old = wf_address_store_path(settings, name);
    g_autofree char *new = wf_address_store_path(settings, to);
    return wf_store_rename(old, new, error) && record_removal(settings, name, error);
}

gboolean wf_users_remove(const WfSettings *settings, const char *name, GError **error)
{
    g_autofree char *directory = wf_address_store_path(settings, name);
    return wf_users_check(settings, name, error) && wf_store_remove(directory, error) &&
           record_removal(settings, name, error);
}

/* What a letter after "%" stands for; NULL if the mailbox has no such thing. */
static char *expand(char letter, const char *name)
{
    const char *at = strrchr(name, '@');
    if (letter == 'h') {
        const struct passwd *entry = getpwnam(name);
        return entry ? g_strdup(entry->pw_dir) : NULL;
    }
    g_autofree char *part = NULL;
    if (letter == 'd')
        part = g_strdup(at ? at + 1 : "");
    else
        part = letter == 'n' && at ? g_strndup(name, at - name) : g_strdup(name);
    return *part && *part != '.' && !strchr(part, '/') ? g_steal_pointer(&part) : NULL;
}

char *wf_users_mail_path(const WfSettings *settings, const char *name, GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    for (const char *at = settings->mail_path; *at; at++) {
        g_autofree char *part = *at == '%' ? expand(*++at, name) : g_strndup(at, 1);
        if (!part) {
            wf_fail(error, WF_ERROR_CONFIG, "the %%%c of mail_path has no value for %s", *at, name);
            return NULL;
        }
        g_string_append(path, part);
    }
    return g_string_free(g_steal_pointer(&path), FALSE);
}

static gboolean check_mail_exists(const WfSettings *settings, const char *name, GError **error)
{
    g_autofree char *path = wf_users_mail_path(settings, name, NULL);
    if (!path)
        return wf_fail(error, WF_ERROR_NO_USER, "mail_path leads nowhere for %s", name);
    return access(path, F_OK) == 0 || errno != ENOENT ||
           wf_fail(error, WF_ERROR_NO_USER, "%s has no mail in %s", name, path);
}

static char *find_in_dovecot(const WfSettings *settings, const char *name, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *found = wf_doveadm_find_user(settings, name, &problem);
    if (found)
        return wf_address_mailbox(settings, found, error);
    if (g_error_matches(problem, WF_ERROR, WF_ERROR_NO_USER))
        wf_fail(error, WF_ERROR_NO_USER, "Dovecot has no user %s", name);
    else
        wf_fail(error, WF_ERROR_BUSY, "cannot ask Dovecot whether %s exists: %s", name,
                problem->message);
    return NULL;
}

char *wf_users_find(const WfSettings *settings, const char *name, GError **error)
{
    if (settings->mail_path)
        return check_mail_exists(settings, name, error) ? g_strdup(name) : NULL;
    if (wf_dovecot_is_configured(settings))
        return find_in_dovecot(settings, name, error);
    g_autofree char *doveadm = g_find_program_in_path("doveadm");
    if (doveadm || !settings->account || strchr(name, '@') || getpwnam(name))
        return g_strdup(name);
    wf_fail(error, WF_ERROR_NO_USER, "this system has no user %s", name);
    return NULL;
}

gboolean wf_compact(WfMailbox *mailbox, WfCompacted *compacted, GError **error)
{
    /* The spool holds whole messages, and one of them may have been forgotten since. */
    guint taught;
    if (!wf_moves_learn(mailbox, &taught, error))
        return FALSE;
    compacted->before = wf_store_size(mailbox->store);
    gboolean ok = wf_store_compact(mailbox->store, error);
    compacted->after = wf_store_size(mailbox->store);
    return ok;
}

gboolean wf_compact_if_wasteful(WfMailbox *mailbox, GError **error)
{
    return !wf_store_is_wasteful(mailbox->store) || wf_store_compact(mailbox->store, error);
}
