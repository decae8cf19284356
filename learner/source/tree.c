#include "learner/source/tree.h"

#include "learner/error.h"
#include "learner/folder-name.h"
#include "learner/mail/file.h"
#include "learner/source/maildir.h"
#include "learner/source/mbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LEVELS_MAX = 32
};

typedef struct {
    const char *root;
    GPtrArray *folders;
} Tree;

/* IMAP's modified UTF-7, if that is what the level is: "R&D" as it stands is not. */
static char *decode_level(const char *level)
{
    if (strchr(level, '&')) {
        g_autofree char *text = g_convert(level, -1, "UTF-8", "UTF-7-IMAP", NULL, NULL, NULL);
        g_autofree char *again =
            text ? g_convert(text, -1, "UTF-7-IMAP", "UTF-8", NULL, NULL, NULL) : NULL;
        if (g_strcmp0(again, level) == 0)
            return g_steal_pointer(&text);
    }
    return g_utf8_make_valid(level, -1);
}

/* From a name as it is on disk, with any of `separators` between its levels. */
static char *folder_name(const char *stored, const char *separators)
{
    g_auto(GStrv) levels = g_strsplit_set(stored, separators, -1);
    g_autoptr(GString) name = g_string_new(NULL);
    for (GStrv level = levels; *level; level++) {
        g_autofree char *text = decode_level(*level);
        if (name->len && *text)
            g_string_append_c(name, '/');
        g_string_append(name,
                        !name->len && g_ascii_strcasecmp(text, WF_INBOX) == 0 ? WF_INBOX : text);
    }
    return g_utf8_normalize(name->len ? name->str : WF_INBOX, -1, G_NORMALIZE_NFC);
}

static void add_folder(Tree *tree, const char *stored, const char *path, gboolean foreign)
{
    WfSourceFolder *folder = g_new0(WfSourceFolder, 1);
    folder->name = folder_name(stored, "/");
    folder->path = g_strdup(path);
    folder->foreign = foreign || wf_maildir_is_linked(path);
    folder->shared = !folder->foreign && wf_maildir_is_shared(path);
    g_ptr_array_add(tree->folders, folder);
}

/* The levels that one directory entry adds to a folder's name. */
static char *entry_levels(const char *entry)
{
    static const char *const suffixes[] = {".sbd", ".mbox", ".mbx"};
    char *levels = g_strdup(entry);
    if (entry[0] == '.')
        return g_strdelimit(levels, ".", '/');
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(levels, suffixes[i]))
            levels[strlen(levels) - strlen(suffixes[i])] = '\0';
    return g_str_has_prefix(levels, WF_INBOX ".") ? g_strdelimit(levels, ".", '/') : levels;
}

static gboolean is_within(const char *path, const char *directory)
{
    gsize length = strlen(directory);
    return strncmp(path, directory, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

/* Indexes, locks, single messages, and Thunderbird's copies while it compacts. */
static gboolean is_clutter(const char *entry)
{
    static const char *const patterns[] = {".*",    "*.msf", "*.lock", "*.eml",    "*.dat",
                                           "*.bak", "*~",    "nstmp*", "*.mozmsgs"};
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], entry))
            return TRUE;
    return FALSE;
}

/* What is meant as an mbox counts even if it cannot be read, so that the user hears why. */
static gboolean is_mbox(const char *path, const char *entry, const struct stat *status)
{
    g_autofree char *index = g_strconcat(path, ".msf", NULL);
    if (strstr(entry, ".mbox") || g_file_test(index, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(GError) error = NULL;
    return status->st_size > 0 &&
           (wf_mbox_check(path, &error) || !g_error_matches(error, WF_ERROR, WF_ERROR_DATA));
}

/* A link within the tree is another name for a folder that is found anyway. */
static gboolean leaves_tree(const Tree *tree, const char *link)
{
    g_autofree char *target = realpath(link, NULL);
    return target && !is_within(target, tree->root);
}

static void walk(Tree *tree, const char *directory, const char *stored, guint depth);

static void visit(Tree *tree, const char *directory, const char *entry, const char *parent,
                  guint depth)
{
    g_autofree char *path = g_build_filename(directory, entry, NULL);
    g_autofree char *levels = entry_levels(entry);
    g_autofree char *stored = g_strconcat(parent, "/", levels, NULL);
    struct stat status;
    if (lstat(path, &status) < 0)
        return;
    gboolean is_closed = S_ISDIR(status.st_mode) && access(path, R_OK | X_OK) < 0;
    if (is_clutter(entry) && !wf_is_maildir(path) && !is_closed)
        return;
    gboolean is_couriers_shared = strcmp(stored, "/shared-folders") == 0;
    /* Loose files in a Maildir are the server's own. */
    gboolean may_be_mbox = !S_ISDIR(status.st_mode) && !wf_is_maildir(directory);

    if (S_ISLNK(status.st_mode)) {
        if (leaves_tree(tree, path) && (may_be_mbox || g_file_test(path, G_FILE_TEST_IS_DIR)))
            add_folder(tree, stored, path, TRUE);
    } else if (is_couriers_shared || is_closed) {
        /* Listing a folder that is closed to us will tell the user why it is missing. */
        add_folder(tree, stored, path, is_couriers_shared);
    } else if (S_ISDIR(status.st_mode)) {
        walk(tree, path, stored, depth + 1);
    } else if (S_ISREG(status.st_mode) && may_be_mbox && is_mbox(path, entry, &status)) {
        add_folder(tree, stored, path, FALSE);
    }
}

static void walk(Tree *tree, const char *directory, const char *stored, guint depth)
{
    static const char *const maildir_parts[] = {"cur", "new", "tmp", NULL};
    gboolean is_maildir = wf_is_maildir(directory);
    if (is_maildir)
        add_folder(tree, stored, directory, FALSE);
    g_autoptr(GDir) entries = depth < LEVELS_MAX ? g_dir_open(directory, 0, NULL) : NULL;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (!is_maildir || !g_strv_contains(maildir_parts, entry))
            visit(tree, directory, entry, stored, depth);
}

/* Servers differ in their separator, and in whether names start with "INBOX". */
static char *subscription_key(const char *name)
{
    g_autofree char *key = g_strdelimit(g_strdup(name), ".", '/');
    return g_strdup(g_str_has_prefix(key, WF_INBOX "/") ? key + strlen(WF_INBOX "/") : key);
}

static void mark_unsubscribed(Tree *tree)
{
    static const char *const files[] = {"subscriptions", ".subscriptions", "courierimapsubscribed"};
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(files) && g_hash_table_size(keys) == 0; i++) {
        g_auto(GStrv) lines = wf_file_lines_in(tree->root, files[i]);
        for (GStrv line = lines; *line; line++) {
            g_autofree char *name = folder_name(*line, "./\t");
            /* The second form of Dovecot's file starts with its version. */
            if (**line && strcmp(*line, "V\t2") != 0)
                g_hash_table_add(keys, subscription_key(name));
        }
    }
    for (guint i = 0; i < tree->folders->len && g_hash_table_size(keys) > 0; i++) {
        WfSourceFolder *folder = tree->folders->pdata[i];
        g_autofree char *key = subscription_key(folder->name);
        folder->unsubscribed = strcmp(key, WF_INBOX) != 0 && !g_hash_table_contains(keys, key);
    }
}

/* In nested directories, a level that holds only folders need not be a Maildir itself. A new/ alone
 * proves nothing here: many a directory has one. */
static gboolean holds_folders(const char *directory)
{
    return wf_file_test_in(directory, "cur", G_FILE_TEST_IS_DIR) ||
           wf_file_test_in(directory, WF_INBOX "/cur", G_FILE_TEST_IS_DIR) ||
           wf_file_test_in(directory, "../" WF_INBOX "/cur", G_FILE_TEST_IS_DIR);
}

/* Whether `path` is but one folder of a mailbox, and so takes its name from where it lies. */
static gboolean is_subfolder(const char *path, const char *parent)
{
    const char *entry = strrchr(path, '/') + 1;
    return *entry &&
           (g_str_has_suffix(path, ".sbd") || g_str_has_suffix(parent, ".sbd") ||
            !g_file_test(path, G_FILE_TEST_IS_DIR) || holds_folders(parent) ||
            (*entry == '.' && wf_file_test_in(path, "maildirfolder", G_FILE_TEST_EXISTS)));
}

/* The top of the mailbox that `path` is part of. `stored` receives the levels from there down. */
static char *find_root(const char *path, GString *stored)
{
    char *root = g_strdup(path);
    for (;;) {
        g_autofree char *parent = g_path_get_dirname(root);
        if (!is_subfolder(root, parent))
            return root;
        g_autofree char *levels = entry_levels(strrchr(root, '/') + 1);
        g_string_prepend_c(g_string_prepend(stored, levels), '/');
        g_free(root);
        root = g_steal_pointer(&parent);
    }
}

/* There each user's inbox is a file with their name. */
static gboolean is_system_spool(const char *directory)
{
    return g_str_equal(directory, "/var/mail") || g_str_equal(directory, "/var/spool/mail");
}

GPtrArray *wf_tree_folders(const char *path, GError **error)
{
    g_autoptr(GString) stored = g_string_new(NULL);
    g_autofree char *root = find_root(path, stored);
    g_autoptr(GPtrArray) folders = wf_source_folders_new();
    Tree tree = {root, folders};

    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (!wf_mbox_check(path, error))
            return NULL;
        add_folder(&tree, is_system_spool(root) ? WF_INBOX : stored->str, path, FALSE);
    } else if (access(path, R_OK | X_OK) < 0) {
        wf_fail_errno(error, errno, "cannot read %s", path);
        return NULL;
    } else {
        walk(&tree, path, stored->str, 0);
        mark_unsubscribed(&tree);
    }
    if (folders->len == 0) {
        wf_fail(error, WF_ERROR_DATA,
                "%s is not a mailbox: it holds no Maildir (cur/ and new/) and no mbox file", path);
        return NULL;
    }
    return g_steal_pointer(&folders);
}
