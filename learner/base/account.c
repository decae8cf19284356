#include "learner/account.h"

#include "learner/error.h"

#include <errno.h>
#include <grp.h>
#include <linux/securebits.h>
#include <pwd.h>
#include <sys/capability.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uid_t uid;
    gid_t gid;
} Account;

static char *name_of(uid_t uid)
{
    const struct passwd *entry = getpwuid(uid);
    return entry ? g_strdup(entry->pw_name) : g_strdup_printf("user %u", uid);
}

static gboolean find_account(const WfSettings *settings, Account *account, GError **error)
{
    struct stat store;
    gboolean exists = stat(settings->store, &store) == 0;
    if (!settings->account) {
        const struct passwd *owner = exists ? getpwuid(store.st_uid) : NULL;
        if (exists)
            *account = (Account){store.st_uid, owner ? owner->pw_gid : store.st_gid};
        return TRUE;
    }

    const struct passwd *entry = getpwnam(settings->account);
    if (!entry)
        return wf_fail(error, WF_ERROR_NO_USER, "%s: account: this system has no user \"%s\"",
                       settings->path, settings->account);
    *account = (Account){entry->pw_uid, entry->pw_gid};
    if (exists && store.st_uid != account->uid) {
        g_autofree char *owner = name_of(store.st_uid);
        return wf_fail(error, WF_ERROR_CONFIG, "%s belongs to %s, but %s says account = %s",
                       settings->store, owner, settings->path, settings->account);
    }
    return TRUE;
}

gboolean wf_account_find(const WfSettings *settings, uid_t *uid, GError **error)
{
    Account account = {.uid = geteuid()};
    if (account.uid == 0 && !find_account(settings, &account, error))
        return FALSE;
    *uid = account.uid;
    return TRUE;
}

static gboolean check_store_is_ours(const WfSettings *settings, GError **error)
{
    struct stat store;
    if (stat(settings->store, &store) != 0 || store.st_uid == geteuid())
        return TRUE;
    g_autofree char *owner = name_of(store.st_uid);
    return wf_fail(error, WF_ERROR_PERMISSION,
                   "%s belongs to %s: run this as that account or as root, or give --store a "
                   "directory of your own",
                   settings->store, owner);
}

static int change_identity(Account account)
{
    const struct passwd *entry = getpwuid(account.uid);
    if ((entry ? initgroups(entry->pw_name, account.gid) : setgroups(0, NULL)) != 0)
        return -1;
    if (setresgid(account.gid, account.gid, account.gid) != 0)
        return -1;
    return setresuid(account.uid, account.uid, account.uid);
}

static int drop_capabilities(gboolean keep_reading)
{
    cap_t kept = cap_from_text(keep_reading ? "cap_dac_read_search=ep" : "=");
    int result = cap_set_proc(kept);
    cap_free(kept);
    return result;
}

/* Containers often deny root this capability. Then mail is read with the account's own rights. */
static gboolean can_keep_reading(void)
{
    return cap_get_bound(CAP_DAC_READ_SEARCH) == 1 && cap_get_bound(CAP_SETPCAP) == 1;
}

static int become(Account account, gboolean keep_reading)
{
    /* Unlike SECBIT_KEEP_CAPS, this lets access(2) use the capability too. */
    if (keep_reading && cap_set_secbits(cap_get_secbits() | SECBIT_NO_SETUID_FIXUP) != 0)
        return -1;
    if (account.uid != 0 && change_identity(account) != 0)
        return -1;
    if (drop_capabilities(keep_reading) != 0)
        return -1;
    return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
}

gboolean wf_account_assume(const WfSettings *settings, gboolean keep_reading, GError **error)
{
    if (geteuid() != 0)
        return check_store_is_ours(settings, error);

    Account account = {0};
    if (!find_account(settings, &account, error))
        return FALSE;
    if (account.uid == 0 && keep_reading)
        return TRUE;
    if (become(account, keep_reading && can_keep_reading()) != 0)
        return wf_fail_errno(error, errno, "cannot become the owner of %s", settings->store);
    return TRUE;
}

gboolean wf_account_create_store(const WfSettings *settings, GError **error)
{
    if (g_file_test(settings->store, G_FILE_TEST_IS_DIR))
        return TRUE;
    Account account = {0};
    if (geteuid() == 0 && !find_account(settings, &account, error))
        return FALSE;

    g_autofree char *parent = g_path_get_dirname(settings->store);
    if (g_mkdir_with_parents(parent, account.uid == 0 ? 0700 : 0755) != 0)
        return wf_fail_errno(error, errno, "cannot create %s", parent);
    if (mkdir(settings->store, 0700) != 0) {
        int cause = errno;
        return g_file_test(settings->store, G_FILE_TEST_IS_DIR) ||
               wf_fail_errno(error, cause, "cannot create the directory %s", settings->store);
    }
    if (account.uid != 0 && lchown(settings->store, account.uid, account.gid) != 0)
        return wf_fail_errno(error, errno, "cannot give %s to %s", settings->store,
                             settings->account);
    return TRUE;
}
