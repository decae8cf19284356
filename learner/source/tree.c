#include "learner/source/tree.h"

#include "learner/base/compare.h"
#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/source/files.h"
#include "learner/source/layout.h"
#include "learner/source/loose.h"
#include "learner/source/maildir.h"
#include "learner/source/mbox.h"
#include "learner/source/subscriptions.h"
#include "learner/source/takeout.h"
#include "learner/source/unread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEVELS_MAX = 32,
    /* So many files that we do not read are named in one directory, and the rest are counted. */
    UNREAD_NAMED = 20,
};

typedef struct {
    const char *root;
    GPtrArray *folders;
    GPtrArray *accounts; /* the start of the names in each, such as "work/" */
    GHashTable *labels;  /* for takeout.h */
} Tree;

/* A directory while its entries are visited. */
typedef struct {
    const char *path;
    const char *stored; /* its levels, as layout.h has them */
    guint depth;
    gboolean is_maildir;
    guint loose;       /* files that are one message each */
    GPtrArray *unread; /* the WfSourceFolder of each file that was named as unread */
    guint unnamed;
} Directory;

static WfSourceFolder *add_folder(Tree *tree, const char *stored, const char *path,
                                  WfFileFormat format)
{
    g_autofree char *name = wf_layout_name(stored, "/");
    WfSourceFolder *folder = wf_file_folder_new(name, path, format);
    g_ptr_array_add(tree->folders, folder);
    return folder;
}

static void add_account(Tree *tree, const char *stored)
{
    g_autofree char *name = wf_layout_name(stored, "/");
    if (stored[strspn(stored, "/")])
        g_ptr_array_add(tree->accounts, g_strconcat(name, "/", NULL));
}

static gboolean has_mozilla_index(const char *path)
{
    g_autofree char *index = g_strconcat(path, ".msf", NULL);
    return g_file_test(index, G_FILE_TEST_EXISTS);
}

static void add_mbox(Tree *tree, const char *stored, const char *path)
{
    /* Mail that was brought from Takeout into a mail program's folders still has its labels. */
    gboolean is_managed = has_mozilla_index(path) || g_str_has_suffix(path, ".mbox/mbox");
    if (is_managed || !wf_takeout_add(path, tree->labels, tree->folders))
        add_folder(tree, stored, path, WF_FORMAT_MBOX);
}

static gboolean matches_any(const char *entry, const char *const *patterns)
{
    for (const char *const *pattern = patterns; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, entry))
            return TRUE;
    return FALSE;
}

/* Indexes, locks, backups, MH's deleted messages, and Thunderbird's copies while it compacts. */
static gboolean is_clutter(const Directory *directory, const char *entry)
{
    static const char *const anywhere[] = {".*", "*.msf", "*.lock", "*.dat",     "*.bak",
                                           "*~", ",*",    "nstmp*", "*.mozmsgs", NULL};
    static const char *const in_maildir[] = {"dovecot.*", "dovecot-*", "courierimap*", NULL};
    if (g_pattern_match_simple(".*.directory", entry))
        return FALSE;
    return matches_any(entry, anywhere) ||
           (directory->is_maildir && matches_any(entry, in_maildir));
}

/* A file whose name or index shows it to be an mbox counts as one even if it cannot be read, so
 * that the user is told why. */
static gboolean is_mbox(const char *path, const struct stat *status)
{
    if (g_str_has_suffix(path, ".mbox") || g_str_has_suffix(path, ".mbox/mbox") ||
        has_mozilla_index(path))
        return TRUE;
    g_autoptr(GError) error = NULL;
    return status->st_size > 0 &&
           (wf_mbox_check(path, &error) || !g_error_matches(error, WF_ERROR, WF_ERROR_DATA));
}

static void visit_file(Tree *tree, Directory *directory, const char *path, const char *stored,
                       const struct stat *status)
{
    if (!directory->is_maildir && !has_mozilla_index(path) &&
        wf_loose_is_message(directory->path, strrchr(path, '/') + 1)) {
        directory->loose++;
        return;
    }
    if (!directory->is_maildir && is_mbox(path, status)) {
        add_mbox(tree, stored, path);
        return;
    }
    const char *cause = wf_unread_file(path);
    if (cause && directory->unread->len < UNREAD_NAMED) {
        WfSourceFolder *folder = add_folder(tree, stored, path, WF_FORMAT_MBOX);
        folder->unread = g_strdup(cause);
        g_ptr_array_add(directory->unread, folder);
    } else if (cause) {
        directory->unnamed++;
    }
}

/* A link within the tree is another name for a folder that is found anyway. */
static gboolean leaves_tree(const Tree *tree, const char *link)
{
    g_autofree char *target = realpath(link, NULL);
    gsize length = strlen(tree->root);
    return target && !(strncmp(target, tree->root, length) == 0 &&
                       (target[length] == '/' || target[length] == '\0'));
}

static void walk(Tree *tree, const char *path, const char *stored, guint depth);

static void visit(Tree *tree, Directory *directory, const char *entry)
{
    g_autofree char *path = g_build_filename(directory->path, entry, NULL);
    g_autofree char *levels = wf_layout_levels(directory->path, entry);
    g_autofree char *stored = g_strconcat(directory->stored, "/", levels, NULL);
    struct stat status;
    if (lstat(path, &status) < 0)
        return;
    gboolean is_closed = S_ISDIR(status.st_mode) && access(path, R_OK | X_OK) < 0;
    if (is_clutter(directory, entry) && !wf_is_maildir(path) && !is_closed &&
        !has_mozilla_index(path))
        return;
    /* A directory that holds an inbox is an account. An inbox within a dotted name, as in
     * .Old.Inbox, is only a folder that the user happened to call that. */
    if (*entry != '.' && wf_folder_role(levels) == WF_ROLE_INBOX && !strchr(levels, '.'))
        add_account(tree, directory->stored);

    if (S_ISLNK(status.st_mode)) {
        if (leaves_tree(tree, path) &&
            (!directory->is_maildir || g_file_test(path, G_FILE_TEST_IS_DIR)))
            add_folder(tree, stored, path, WF_FORMAT_MAILDIR)->foreign = TRUE;
    } else if (g_str_equal(stored, "/shared-folders")) {
        add_folder(tree, stored, path, WF_FORMAT_MAILDIR)->foreign = TRUE; /* Courier's */
    } else if (is_closed) {
        /* A directory that we may not open is added as a folder, so that listing it tells the user
         * why its mail is missing. */
        add_folder(tree, stored, path, WF_FORMAT_MAILDIR);
    } else if (S_ISDIR(status.st_mode)) {
        walk(tree, path, stored, directory->depth + 1);
    } else if (S_ISREG(status.st_mode)) {
        visit_file(tree, directory, path, stored, &status);
    }
}

static GPtrArray *entries_of(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        g_ptr_array_add(names, g_strdup(entry));
    g_ptr_array_sort(names, wf_compare_strings);
    return names;
}

/* A Maildir below the top that holds folders such as .Trash is the inbox of another account. But
 * mbsync can also keep Projects/Apollo as Projects/.Apollo, beside an INBOX. */
static gboolean is_accounts_inbox(const Directory *directory, const GPtrArray *entries)
{
    const char *path = directory->path;
    if (directory->depth == 0 || strrchr(path, '/')[1] == '.' ||
        wf_folder_role(strrchr(path, '/') + 1) != WF_ROLE_ORDINARY)
        return FALSE;
    gboolean beside_inbox = wf_file_test_in(path, "../" WF_INBOX, G_FILE_TEST_EXISTS) ||
                            wf_file_test_in(path, "../Inbox", G_FILE_TEST_EXISTS);
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        g_autofree char *child = g_build_filename(path, entry, NULL);
        if (*entry == '.' && wf_is_maildir(child) &&
            (!beside_inbox || wf_folder_role(entry + 1) == WF_ROLE_SENT))
            return TRUE;
    }
    return FALSE;
}

static void add_maildir(Tree *tree, const Directory *directory, const GPtrArray *entries)
{
    const char *path = directory->path;
    gboolean is_inbox = is_accounts_inbox(directory, entries);
    g_autofree char *stored = g_strconcat(directory->stored, is_inbox ? "/" WF_INBOX : "", NULL);
    if (is_inbox)
        add_account(tree, directory->stored);
    WfSourceFolder *folder =
        add_folder(tree, stored, path,
                   has_mozilla_index(path) ? WF_FORMAT_MOZILLA_MAILDIR : WF_FORMAT_MAILDIR);
    folder->foreign = wf_maildir_is_linked(path);
    folder->shared = !folder->foreign && wf_maildir_is_shared(path);
}

static void add_loose(Tree *tree, const Directory *directory)
{
    if (*directory->stored) {
        add_folder(tree, directory->stored, directory->path, WF_FORMAT_LOOSE);
        return;
    }
    g_autofree char *name = g_path_get_basename(directory->path);
    add_folder(tree, name, directory->path, WF_FORMAT_LOOSE)->unread =
        g_strdup_printf("%u message file%s at the top of the mailbox, in no folder; \"whyfolder "
                        "learn\" takes those",
                        directory->loose, directory->loose == 1 ? " lies" : "s lie");
}

/* A Thunderbird profile has a directory for each account in these two, and much else beside. */
static gboolean walk_profile(Tree *tree, const Directory *directory)
{
    static const char *const parts[] = {"ImapMail", "Mail"};
    if (!wf_file_test_in(directory->path, "prefs.js", G_FILE_TEST_IS_REGULAR))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(directory->path, parts[i], NULL);
        g_autoptr(GPtrArray) accounts = entries_of(path);
        for (guint k = 0; k < accounts->len; k++) {
            g_autofree char *stored =
                g_strconcat(directory->stored, "/", (char *)accounts->pdata[k], NULL);
            add_account(tree, stored);
        }
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            walk(tree, path, directory->stored, directory->depth + 1);
    }
    return TRUE;
}

static void walk(Tree *tree, const char *path, const char *stored, guint depth)
{
    static const char *const maildir_parts[] = {"cur", "new", "tmp", NULL};
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    Directory directory = {path, stored, depth, wf_is_maildir(path), .unread = unread};
    const char *cause =
        depth < LEVELS_MAX ? wf_unread_directory(path) : "it lies too many directories deep";
    if (cause)
        add_folder(tree, stored, path, WF_FORMAT_LOOSE)->unread = g_strdup(cause);
    if (cause || walk_profile(tree, &directory))
        return;

    g_autoptr(GPtrArray) entries = entries_of(path);
    if (directory.is_maildir)
        add_maildir(tree, &directory, entries);
    for (guint i = 0; i < entries->len; i++)
        if (!directory.is_maildir || !g_strv_contains(maildir_parts, entries->pdata[i]))
            visit(tree, &directory, entries->pdata[i]);
    if (directory.loose > 0)
        add_loose(tree, &directory);
    if (directory.unnamed > 0) {
        WfSourceFolder *last = unread->pdata[unread->len - 1];
        g_autofree char *own = last->unread;
        last->unread = g_strdup_printf("%s (and %u more files beside it were not read)", own,
                                       directory.unnamed);
    }
}

/* Each folder belongs to the account with the longest name that its own starts with. */
static void assign_accounts(const Tree *tree)
{
    for (guint i = 0; i < tree->folders->len; i++) {
        WfSourceFolder *folder = tree->folders->pdata[i];
        const char *best = NULL;
        for (guint k = 0; k < tree->accounts->len; k++) {
            const char *account = tree->accounts->pdata[k];
            if (g_str_has_prefix(folder->name, account) &&
                (!best || strlen(account) > strlen(best)))
                best = account;
        }
        folder->account = g_strdup(best);
    }
}

/* In the system's mail spool, each user's inbox is a file with their name. */
static gboolean is_system_spool(const char *directory)
{
    return g_str_equal(directory, "/var/mail") || g_str_equal(directory, "/var/spool/mail");
}

static gboolean check_any_read(const GPtrArray *folders, const char *path, GError **error)
{
    for (guint i = 0; i < folders->len; i++)
        if (!((const WfSourceFolder *)folders->pdata[i])->unread)
            return TRUE;
    if (folders->len == 0)
        return wf_fail(error, WF_ERROR_DATA,
                       "%s is not a mailbox: it holds no Maildir (cur/ and new/) and no mbox file",
                       path);
    const WfSourceFolder *first = folders->pdata[0];
    return wf_fail(error, WF_ERROR_DATA, "%s holds no Maildir and no mbox file; as for %s: %s",
                   path, first->name, first->unread);
}

static gboolean check_file(const char *path, GError **error)
{
    g_autoptr(GError) problem = NULL;
    if (wf_mbox_check(path, &problem))
        return TRUE;
    const char *cause = wf_unread_file(path);
    if (cause)
        return wf_fail(error, WF_ERROR_DATA, "%s is not an mbox file: %s", path, cause);
    g_propagate_error(error, g_steal_pointer(&problem));
    return FALSE;
}

GPtrArray *wf_tree_folders(const char *path, GError **error)
{
    g_autoptr(GString) stored = g_string_new(NULL);
    g_autofree char *root = wf_layout_root(path, stored);
    g_autoptr(GPtrArray) folders = wf_source_folders_new();
    g_autoptr(GPtrArray) accounts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    Tree tree = {root, folders, accounts, labels};

    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (access(path, R_OK | X_OK) < 0) {
            wf_fail_errno(error, errno, "cannot read %s", path);
            return NULL;
        }
        walk(&tree, path, stored->str, 0);
        wf_subscriptions_mark(root, folders);
        assign_accounts(&tree);
    } else if (!check_file(path, error)) {
        return NULL;
    } else if (is_system_spool(root)) {
        add_folder(&tree, WF_INBOX, path, WF_FORMAT_MBOX);
    } else {
        add_mbox(&tree, stored->str, path);
    }
    return check_any_read(folders, path, error) ? g_steal_pointer(&folders) : NULL;
}
