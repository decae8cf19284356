#include "learner/source/layout.h"

#include "learner/error.h"
#include "learner/mail/file.h"
#include "learner/source/maildir.h"

#include <string.h>

/* KMail keeps the folders below X in .X.directory. */
#define KMAIL_SUFFIX ".directory"

static gboolean is_evolutions(const char *directory)
{
    return wf_file_test_in(directory, "..maildir++", G_FILE_TEST_EXISTS);
}

static char *replace_both(const char *text, const char *const pairs[2][2])
{
    GString *result = g_string_new(text);
    for (guint i = 0; i < 2; i++)
        g_string_replace(result, pairs[i][0], pairs[i][1], 0);
    return g_string_free(result, FALSE);
}

/* Maildir++ names a folder ".Projects.Apollo". Evolution escapes dots and underscores within a
 * level, and starts the folders below the inbox with two dots. */
static char *dotted_levels(const char *directory, const char *entry)
{
    static const char *const escapes[2][2] = {{"_2E", "."}, {"_5F", "_"}};
    g_autofree char *levels = g_strdelimit(g_strdup(entry), ".", '/');
    if (!is_evolutions(directory))
        return g_steal_pointer(&levels);
    g_autofree char *whole = g_strconcat(entry[1] == '.' ? WF_INBOX : "", levels, NULL);
    return replace_both(whole, escapes);
}

char *wf_layout_levels(const char *directory, const char *entry)
{
    static const char *const suffixes[] = {".sbd", ".mbox", ".mbx"};
    static const char *const parents[] = {WF_INBOX ".", "[Gmail].", "[Google Mail]."};
    /* Apple Mail exports the folder X as X.mbox/mbox. */
    if (g_str_equal(entry, "mbox") && g_str_has_suffix(directory, ".mbox"))
        return g_strdup("");
    g_autofree char *path = g_build_filename(directory, entry, NULL);
    if (entry[0] == '.' && g_str_has_suffix(entry + 1, KMAIL_SUFFIX) && !wf_is_maildir(path))
        return g_strndup(entry + 1, strlen(entry + 1) - strlen(KMAIL_SUFFIX));
    if (entry[0] == '.')
        return dotted_levels(directory, entry);

    char *levels = g_strdup(entry);
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++)
        if (g_str_has_suffix(levels, suffixes[i]))
            levels[strlen(levels) - strlen(suffixes[i])] = '\0';
    /* In any other name, such as example.org, a dot may be just a dot. */
    for (gsize i = 0; i < G_N_ELEMENTS(parents); i++)
        if (g_str_has_prefix(levels, parents[i]))
            g_strdelimit(levels, ".", '/');
    return levels;
}

char *wf_layout_utf7(const char *name)
{
    return g_convert(name, -1, "UTF-7-IMAP", "UTF-8", NULL, NULL, NULL);
}

/* A level is decoded only if it is valid modified UTF-7, which "R&D" as it stands is not. */
static char *decode_level(const char *level)
{
    if (strchr(level, '&')) {
        g_autofree char *text = g_convert(level, -1, "UTF-8", "UTF-7-IMAP", NULL, NULL, NULL);
        g_autofree char *again = text ? wf_layout_utf7(text) : NULL;
        if (g_strcmp0(again, level) == 0)
            return g_steal_pointer(&text);
    }
    return g_utf8_make_valid(level, -1);
}

char *wf_layout_name(const char *stored, const char *separators)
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

/* Where folders are nested directories, a level that holds only other folders need not be a Maildir
 * itself. A directory named "new" is no evidence here, since many ordinary directories have one. */
static gboolean holds_folders(const char *directory)
{
    return wf_file_test_in(directory, "cur", G_FILE_TEST_IS_DIR) ||
           wf_file_test_in(directory, WF_INBOX "/cur", G_FILE_TEST_IS_DIR) ||
           wf_file_test_in(directory, "../" WF_INBOX "/cur", G_FILE_TEST_IS_DIR);
}

static gboolean is_named_for_a_folder(const char *directory)
{
    return g_str_has_suffix(directory, ".sbd") || g_str_has_suffix(directory, KMAIL_SUFFIX);
}

/* Whether `path` is but one folder of a mailbox, and so takes its name from where it lies. */
static gboolean is_subfolder(const char *path, const char *parent)
{
    const char *entry = strrchr(path, '/') + 1;
    g_autofree char *mozilla_index = g_strconcat(path, ".msf", NULL);
    if (!*entry)
        return FALSE;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return TRUE;
    if (g_str_has_suffix(path, ".mbox"))
        return wf_file_test_in(path, "mbox", G_FILE_TEST_IS_REGULAR);
    return is_named_for_a_folder(path) || is_named_for_a_folder(parent) || holds_folders(parent) ||
           (wf_is_maildir(path) && g_file_test(mozilla_index, G_FILE_TEST_EXISTS)) ||
           wf_file_test_in(path, ".mh_sequences", G_FILE_TEST_EXISTS) ||
           (*entry == '.' && wf_file_test_in(path, "maildirfolder", G_FILE_TEST_EXISTS));
}

char *wf_layout_root(const char *path, GString *stored)
{
    char *root = g_strdup(path);
    for (;;) {
        g_autofree char *parent = g_path_get_dirname(root);
        if (!is_subfolder(root, parent))
            return root;
        g_autofree char *levels = wf_layout_levels(parent, strrchr(root, '/') + 1);
        g_string_prepend_c(g_string_prepend(stored, levels), '/');
        g_free(root);
        root = g_steal_pointer(&parent);
    }
}

static gsize account_length(const WfSourceFolder *folder)
{
    return folder->account ? strlen(folder->account) : 0;
}

const WfSourceFolder *wf_layout_inbox_for(const WfSource *source, const char *name, GError **error)
{
    const GPtrArray *folders = wf_source_folders(source);
    const WfSourceFolder *inbox = wf_source_find(source, WF_INBOX);
    const char *account = NULL;
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (folder->role != WF_ROLE_INBOX || !folder->account || folder->foreign)
            continue;
        account = folder->account;
        if (g_str_has_prefix(name, account) && (!inbox || strlen(account) > account_length(inbox)))
            inbox = folder;
    }
    if (inbox && !inbox->read_only)
        return inbox;
    if (inbox)
        wf_fail(error, WF_ERROR_DATA, "cannot create %s: %s; create it in your mail program", name,
                inbox->read_only);
    else if (account)
        wf_fail(error, WF_ERROR_USAGE, "cannot create %s: name its account, as in %s%s", name,
                account, name);
    else
        wf_fail(error, WF_ERROR_DATA, "cannot create %s: %s is not a Maildir with an inbox", name,
                wf_source_path(source));
    return NULL;
}

static char *refuse_name(const char *name, const char *cause, GError **error)
{
    wf_fail(error, WF_ERROR_USAGE, "cannot create %s: in this Maildir %s", name, cause);
    return NULL;
}

static char *dotted_path(const char *top, const char *name, GError **error)
{
    static const char *const escapes[2][2] = {{"_", "_5F"}, {".", "_2E"}};
    gboolean evolution = is_evolutions(top);
    if (!evolution && strchr(name, '.'))
        return refuse_name(name, "a dot stands between levels, so no name can hold one", error);
    if (evolution && g_str_has_prefix(name, WF_INBOX "/"))
        name += strlen(WF_INBOX);
    g_autofree char *encoded = evolution ? replace_both(name, escapes) : wf_layout_utf7(name);
    return g_strconcat(top, "/.", g_strdelimit(encoded, "/", '.'), NULL);
}

static char *nested_path(const char *top, const char *name, gboolean utf7, GError **error)
{
    if (g_regex_match_simple("(^|/)(\\.|(cur|new|tmp)(/|$))", name, 0, 0))
        return refuse_name(name, "no level can be cur, new or tmp, or start with a dot", error);
    g_autofree char *encoded = utf7 ? wf_layout_utf7(name) : g_strdup(name);
    return g_build_filename(top, encoded, NULL);
}

static char *kmail_path(const char *top, const char *name)
{
    g_auto(GStrv) levels = g_strsplit(name, "/", -1);
    GString *path = g_string_new(top);
    for (GStrv level = levels; *level; level++) {
        const char *stored = g_str_equal(*level, WF_INBOX) ? "inbox" : *level;
        g_string_append_printf(path, "/%s%s%s", level[1] ? "." : "", stored,
                               level[1] ? KMAIL_SUFFIX : "");
    }
    return g_string_free(path, FALSE);
}

typedef struct {
    gboolean dotted, nested, kmail, utf7;
} Conventions;

static Conventions conventions_below(const WfSource *source, const char *top)
{
    const GPtrArray *folders = wf_source_folders(source);
    Conventions seen = {0};
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        if (folder->read_only || folder->foreign || !g_str_has_prefix(folder->path, top) ||
            folder->path[strlen(top)] != '/')
            continue;
        const char *rest = folder->path + strlen(top) + 1;
        gboolean kmail = strstr(rest, KMAIL_SUFFIX "/") != NULL;
        seen.kmail |= kmail;
        seen.dotted |= *rest == '.' && !kmail;
        seen.nested |= *rest != '.';
        seen.utf7 |= (g_str_is_ascii(rest) && !g_str_is_ascii(folder->name)) ||
                     wf_file_test_in(folder->path, "dovecot-uidlist", G_FILE_TEST_EXISTS);
    }
    return seen;
}

char *wf_layout_new_path(const WfSource *source, const WfSourceFolder *inbox, const char *name,
                         GError **error)
{
    /* The folders lie beside a directory that is named INBOX, and else within the inbox's own. */
    g_autofree char *entry = g_path_get_basename(inbox->path);
    gboolean beside =
        wf_folder_role(entry) == WF_ROLE_INBOX && !g_str_equal(inbox->path, wf_source_path(source));
    g_autofree char *top = beside ? g_path_get_dirname(inbox->path) : g_strdup(inbox->path);
    const char *within = name + account_length(inbox);
    Conventions seen = conventions_below(source, top);
    if (seen.kmail)
        return kmail_path(top, within);
    if (seen.dotted || !seen.nested)
        return dotted_path(top, within, error);
    return nested_path(top, within, seen.utf7, error);
}
