/* All mail here is made up. */
#include "learner/message.h"
#include "learner/source.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define MAIL "Subject: Plans\n\ntext\n"
#define POSTMARK "From ana@example.net Fri Jan  2 00:00:00 1970\n"
#define MBOX POSTMARK MAIL "\n"

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static char *scratch;

static void remove_scratch(G_GNUC_UNUSED gpointer data)
{
    g_assert_no_errno(nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS));
    g_clear_pointer(&scratch, g_free);
}

/* A path in a directory that lasts as long as the test. */
static const char *at(const char *name)
{
    if (!scratch) {
        scratch = g_dir_make_tmp(NULL, NULL);
        g_test_queue_destroy(remove_scratch, NULL);
    }
    char *path = g_build_filename(scratch, name, NULL);
    g_test_queue_free(path);
    return path;
}

static void make_directory(const char *name)
{
    g_assert_no_errno(g_mkdir_with_parents(at(name), 0700));
}

static void make_file(const char *name, const char *content)
{
    g_autofree char *parent = g_path_get_dirname(name);
    make_directory(parent);
    g_assert_true(g_file_set_contents(at(name), content, -1, NULL));
}

/* The names are parted by "|". */
static void make_maildirs(const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, "|", -1);
    for (GStrv name = each; *name; name++) {
        g_autofree char *cur = g_build_filename(*name, "cur", NULL);
        make_directory(cur);
    }
}

static void assert_folders(const char *mailbox, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(WfSource) source = wf_source_open(at(mailbox), &error);
    g_assert_no_error(error);
    const GPtrArray *folders = wf_source_folders(source);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < folders->len; i++) {
        const WfSourceFolder *folder = folders->pdata[i];
        g_string_append_printf(names, "%s%s%s%s%s", i ? "|" : "", folder->name,
                               folder->unsubscribed ? " unsubscribed" : "",
                               folder->shared ? " shared" : "", folder->foreign ? " foreign" : "");
    }
    g_assert_cmpstr(names->str, ==, expected);
}

/* The messages of the mailbox's first folder. */
static GArray *list(const char *mailbox, guint expected)
{
    g_autoptr(WfSource) source = wf_source_open(at(mailbox), NULL);
    GArray *messages = wf_source_list(source, wf_source_folders(source)->pdata[0], NULL);
    g_assert_cmpuint(messages->len, ==, expected);
    g_test_queue_destroy((GDestroyNotify)g_array_unref, messages);
    return messages;
}

static const WfSourceMessage *nth(GArray *messages, guint i)
{
    return &g_array_index(messages, WfSourceMessage, i);
}

static gboolean have_same_key(const WfSourceMessage *a, const WfSourceMessage *b)
{
    return memcmp(a->key, b->key, sizeof a->key) == 0;
}

/* The message, or else the error's. */
static void assert_reads(const char *mailbox, const WfSourceMessage *message, const char *pattern)
{
    g_autoptr(WfSource) source = wf_source_open(at(mailbox), NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = wf_source_read(source, message, &error);
    g_autofree char *text = bytes
                                ? g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
                                : g_strdup(error->message);
    if (!g_pattern_match_simple(pattern, text))
        g_test_fail_printf("read \"%s\"", text);
}

static void test_maildir_names_are_decoded(void)
{
    make_maildirs(
        "m|m/.Entw&APw-rfe|m/.R&-D|m/.Q&A|m/.Bu\u0308ro|m/.Projects.Apollo|m/.INBOX.Bills");
    make_file("m/dovecot.index", MBOX);
    make_directory("m/.notmuch/xapian");
    assert_folders("m", "Büro|Entwürfe|INBOX|INBOX/Bills|Projects/Apollo|Q&A|R&D");
}

static void test_nested_directories_are_levels(void)
{
    make_maildirs("m/Inbox|m/Projects/Apollo|m/Projects/Apollo/v1.0|m/INBOX.Lists");
    assert_folders("m", "INBOX|INBOX/Lists|Projects/Apollo|Projects/Apollo/v1.0");
}

static void test_a_subfolder_by_itself_keeps_its_name(void)
{
    make_maildirs(
        ".maildir|.maildir/.Lists.Dev|n/INBOX|n/Work|n/Work/Old|n/Projects/Apollo|copy/.Bills");
    make_file("copy/.Bills/maildirfolder", "");
    assert_folders(".maildir/.Lists.Dev", "Lists/Dev");
    assert_folders(".maildir", "INBOX|Lists/Dev");
    assert_folders("n/Work/Old/", "Work/Old");
    assert_folders("n/Projects/Apollo", "Projects/Apollo");
    assert_folders("copy/.Bills", "Bills");
}

static void test_a_neighbour_named_new_adds_no_level(void)
{
    make_directory("new");
    make_maildirs("m");
    make_file("t/Inbox", MBOX);
    assert_folders("m", "INBOX");
    assert_folders("t", "INBOX");
}

static void test_subscriptions_are_read(void)
{
    static const char *const files[][2] = {
        {"m/subscriptions", "V\t2\n\nA\tB&APw-ro\n"},
        {"m/subscriptions", "A.B&APw-ro\n"},
        {"m/courierimapsubscribed", "INBOX.A.B&APw-ro\n"},
    };
    make_maildirs("m|m/.A.B&APw-ro|m/.Old");
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
        make_file(files[i][0], files[i][1]);
        assert_folders("m", "A/Büro|INBOX|Old unsubscribed");
        make_file(files[i][0], "V\t2\n\n");
    }
    assert_folders("m", "A/Büro|INBOX|Old");
}

static void test_folders_that_others_read_are_shared(void)
{
    make_maildirs("m|m/.A|m/.B|m/.C");
    make_file("m/.A/dovecot-acl", "user=cy lrs\n");
    make_file("m/.B/dovecot-acl", "owner lrw\n-user=cy lr\nanyone p\n");
    make_file("m/.C/dovecot-shared", "");
    assert_folders("m", "A shared|B|C shared|INBOX");
}

static void test_links_are_not_followed(void)
{
    make_maildirs("m|m2/.Secret");
    make_file("m2/cur/1", MAIL);
    make_directory("m/.B");
    g_assert_no_errno(symlink("../m2", at("m/.A")));
    g_assert_no_errno(symlink("../../m2/cur", at("m/.B/cur")));
    g_assert_no_errno(symlink(".", at("m/.Loop")));
    g_assert_no_errno(symlink(".Self", at("m/.Self")));
    assert_folders("m", "A foreign|B foreign|INBOX");
    list("m", 0);
}

static void test_only_regular_files_are_messages(void)
{
    make_file("other", MAIL);
    make_file("m/new/1", MAIL);
    make_file("m/tmp/2", MAIL);
    make_file("m/cur/.hidden", MAIL);
    g_assert_no_errno(symlink("../../other", at("m/cur/3")));
    g_assert_no_errno(mkfifo(at("m/cur/4"), 0600));
    assert_reads("m", nth(list("m", 1), 0), MAIL);
}

static void test_a_maildir_key_outlasts_flags(void)
{
    make_file("m/new/1", MAIL);
    make_file("m/cur/2:2,T", "\x1f\x8b");
    GArray *before = list("m", 2);
    g_assert_no_errno(g_rename(at("m/new/1"), at("m/cur/1:2,RS")));
    GArray *after = list("m", 2);
    g_assert_true(have_same_key(nth(before, 0), nth(after, 0)));
    g_assert_false(have_same_key(nth(after, 0), nth(after, 1)));
    g_assert_true(!nth(before, 0)->seen && nth(after, 0)->seen);
    g_assert_true(!nth(after, 0)->deleted && nth(after, 1)->deleted);
    assert_reads("m", nth(after, 1), "*/cur/2:2,T is not a mail message: *gzip*");
}

static void test_thunderbird_clutter_is_ignored(void)
{
    static const char *const files[][2] = {
        {"t/Inbox", MBOX},       {"t/Inbox.msf", "index"},       {"t/Work", ""},
        {"t/Work.msf", "index"}, {"t/Work.sbd/v1.0", MBOX},      {"t/Bills.mbox", MBOX},
        {"t/nstmp", MBOX},       {"t/filterlog.html", "<html>"}, {"t/saved.eml", MBOX},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        make_file(files[i][0], files[i][1]);
    g_assert_no_errno(mkfifo(at("t/pipe"), 0600));
    assert_folders("t", "Bills|INBOX|Work|Work/v1.0");
    assert_folders("t/Bills.mbox", "Bills");
    assert_folders("t/Work.sbd/v1.0", "Work/v1.0");
}

static void test_an_mbox_is_split_and_unquoted(void)
{
    make_file("box", "\ufeff" POSTMARK "X-IMAP: 1 2\n\nnot mail\n\n" POSTMARK
                     "To: a\n\n>From a\n>>From b\n\nFrom here on\nNote: text\n\n"
                     "From - Sat Jan 03 00:00:00 1970\r\nTo: b\r\n\r\ntext\r\n\r\n"
                     "From \r\nTo: c\r\n\r\nno line end");
    GArray *messages = list("box", 3);
    assert_reads("box", nth(messages, 0), "To: a\n\nFrom a\n>From b\n\nFrom here on\nNote: text\n");
    assert_reads("box", nth(messages, 1), "To: b\r\n\r\ntext\r\n");
    assert_reads("box", nth(messages, 2), "To: c\r\n\r\nno line end");
    g_assert_cmpint(nth(messages, 0)->modified, ==, 86400);
}

static void test_an_mbox_key_outlasts_flags(void)
{
    make_file("box", MBOX POSTMARK "Status: RO\nX-Status: D\n" MAIL POSTMARK
                                   "X-Mozilla-Status: 0009\n" MAIL POSTMARK MAIL "Status: R\n");
    GArray *messages = list("box", 4);
    for (guint i = 0; i < 4; i++) {
        g_assert_cmpint(nth(messages, i)->seen, ==, i == 1 || i == 2);
        g_assert_cmpint(nth(messages, i)->deleted, ==, i == 1 || i == 2);
        g_assert_cmpint(have_same_key(nth(messages, 0), nth(messages, i)), ==, i < 3);
    }
}

static void test_a_large_mbox_loses_no_message(void)
{
    g_autofree char *long_line = g_strnfill(600000, 'x');
    g_autoptr(GString) mbox = g_string_new(NULL);
    for (int i = 0; i < 10000; i++)
        g_string_append_printf(mbox, POSTMARK "To: %d\n\n%s\n", i, i == 5000 ? long_line : "text");
    make_file("box", mbox->str);
    assert_reads("box", nth(list("box", 10000), 9999), "To: 9999\n\ntext\n");
}

static void test_an_mbox_that_shrank_is_reported(void)
{
    make_file("box", MBOX MBOX);
    GArray *messages = list("box", 2);
    make_file("box", MBOX);
    assert_reads("box", nth(messages, 1), "*box changed while*");
}

static void test_what_is_no_mailbox_is_refused_with_the_cause(void)
{
    static const char *const cases[][2] = {
        {"missing", "cannot read"},     {"notes", "no Maildir"},
        {"notes/a.eml", "not an mbox"}, {"box.gz", "compressed with gzip"},
        {"pipe", "not a regular file"},
    };
    make_file("notes/a.eml", MAIL);
    make_file("box.gz", "\x1f\x8b");
    g_assert_no_errno(mkfifo(at("pipe"), 0600));
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(wf_source_open(at(cases[i][0]), &error));
        g_assert_nonnull(strstr(error->message, cases[i][0]));
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    wf_mail_init();
    g_test_add_func("/source/maildir-names-are-decoded", test_maildir_names_are_decoded);
    g_test_add_func("/source/nested-directories-are-levels", test_nested_directories_are_levels);
    g_test_add_func("/source/a-subfolder-by-itself-keeps-its-name",
                    test_a_subfolder_by_itself_keeps_its_name);
    g_test_add_func("/source/a-neighbour-named-new-adds-no-level",
                    test_a_neighbour_named_new_adds_no_level);
    g_test_add_func("/source/subscriptions-are-read", test_subscriptions_are_read);
    g_test_add_func("/source/folders-that-others-read-are-shared",
                    test_folders_that_others_read_are_shared);
    g_test_add_func("/source/links-are-not-followed", test_links_are_not_followed);
    g_test_add_func("/source/only-regular-files-are-messages",
                    test_only_regular_files_are_messages);
    g_test_add_func("/source/a-maildir-key-outlasts-flags", test_a_maildir_key_outlasts_flags);
    g_test_add_func("/source/thunderbird-clutter-is-ignored", test_thunderbird_clutter_is_ignored);
    g_test_add_func("/source/an-mbox-is-split-and-unquoted", test_an_mbox_is_split_and_unquoted);
    g_test_add_func("/source/an-mbox-key-outlasts-flags", test_an_mbox_key_outlasts_flags);
    g_test_add_func("/source/a-large-mbox-loses-no-message", test_a_large_mbox_loses_no_message);
    g_test_add_func("/source/an-mbox-that-shrank-is-reported",
                    test_an_mbox_that_shrank_is_reported);
    g_test_add_func("/source/what-is-no-mailbox-is-refused-with-the-cause",
                    test_what_is_no_mailbox_is_refused_with_the_cause);
    return g_test_run();
}
