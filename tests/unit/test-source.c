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
        g_string_append_printf(names, "%s%s%s%s%s%s", i ? "|" : "", folder->name,
                               folder->unread ? " unread" : "",
                               folder->unsubscribed ? " unsubscribed" : "",
                               folder->shared ? " shared" : "", folder->foreign ? " foreign" : "");
    }
    g_assert_cmpstr(names->str, ==, expected);
}

/* The messages of the mailbox's first folder. */
static GArray *list(const char *mailbox, guint expected)
{
    WfSource *source = wf_source_open(at(mailbox), NULL);
    g_test_queue_destroy((GDestroyNotify)wf_source_free, source);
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
        {"t/nstmp", MBOX},       {"t/filterlog.html", "<html>"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        make_file(files[i][0], files[i][1]);
    g_assert_no_errno(mkfifo(at("t/pipe"), 0600));
    assert_folders("t", "Bills|INBOX|Work|Work/v1.0");
    assert_folders("t/Bills.mbox", "Bills");
    assert_folders("t/Work.sbd/v1.0", "Work/v1.0");
}

static void assert_role(const char *mailbox, const char *name, WfFolderRole role,
                        const char *account)
{
    g_autoptr(WfSource) source = wf_source_open(at(mailbox), NULL);
    const WfSourceFolder *folder = wf_source_find(source, name);
    g_assert_nonnull(folder);
    g_assert_cmpstr(wf_folder_role_name(folder->role), ==, wf_folder_role_name(role));
    g_assert_cmpstr(folder->account, ==, account);
}

/* `expected` has a letter for each message of the folder: r if read, u if unread, d if deleted. */
static void assert_flags(const char *mailbox, const char *name, const char *expected)
{
    g_autoptr(WfSource) source = wf_source_open(at(mailbox), NULL);
    g_autoptr(GArray) messages = wf_source_list(source, wf_source_find(source, name), NULL);
    g_autoptr(GString) flags = g_string_new(NULL);
    for (guint i = 0; i < messages->len; i++) {
        g_autoptr(GBytes) bytes = wf_source_read(source, nth(messages, i), NULL);
        g_assert_nonnull(bytes);
        g_string_append_c(flags, nth(messages, i)->deleted ? 'd' : "ur"[nth(messages, i)->seen]);
    }
    g_assert_cmpstr(flags->str, ==, expected);
}

static void test_accounts_side_by_side_each_have_special_folders(void)
{
    make_maildirs("m/home/INBOX|m/home/Archive|m/home/[Gmail].Wichtig|m/home/Club/Drafts|"
                  "m/work|m/work/.Drafts|m/work/.Travel");
    assert_folders("m", "home/Archive|home/Club/Drafts|home/INBOX|home/[Gmail]/Wichtig|"
                        "work/Drafts|work/INBOX|work/Travel");
    assert_role("m", "home/Archive", WF_ROLE_ARCHIVE, "home/");
    assert_role("m", "home/Club/Drafts", WF_ROLE_ORDINARY, "home/");
    assert_role("m", "home/[Gmail]/Wichtig", WF_ROLE_VIRTUAL, "home/");
    assert_role("m", "work/INBOX", WF_ROLE_INBOX, "work/");
    assert_role("m", "work/Drafts", WF_ROLE_DRAFTS, "work/");

    make_maildirs("legacy/INBOX|legacy/Projects|legacy/Projects/.Apollo");
    assert_folders("legacy", "INBOX|Projects|Projects/Apollo");
}

static void test_mail_programs_layouts_are_known(void)
{
    make_file("apple/Work.mbox/mbox", MBOX);
    make_file("apple/Work.mbox/table_of_contents", "\r\xbb");
    make_file("apple/Work/Old.mbox/mbox", MBOX);
    assert_folders("apple", "Work|Work/Old");
    assert_folders("apple/Work.mbox", "Work");
    assert_folders("apple/Work.mbox/mbox", "Work");

    make_maildirs("kmail/inbox|kmail/.inbox.directory/Bills|kmail/.A.directory/.v1.0.directory/C");
    assert_folders("kmail", "A/v1.0/C|INBOX|INBOX/Bills");

    make_maildirs("latin/B\xfcro|latin/B\xfcro/.\xe4");
    assert_folders("latin", "B\ufffdro/INBOX|B\ufffdro/\ufffd");

    make_maildirs("plain|plain/.Staff.directory");
    assert_folders("plain", "INBOX|Staff/directory");
    make_file("lists/dovecot-users", MBOX);
    assert_folders("lists", "dovecot-users");

    make_maildirs("evolution|evolution/.example_2Eorg.a_5F2Eb|evolution/..Bills");
    make_file("evolution/..maildir++", "maildir++ 1");
    assert_folders("evolution", "INBOX|INBOX/Bills|example.org/a_2Eb");
}

static void test_a_thunderbird_profile_has_accounts_and_flags(void)
{
    static const char *const files[][2] = {
        {"p/prefs.js", ""},
        {"p/extensions/one.xpi", "PK\3\4"},
        {"p/ImapMail/host/INBOX",
         POSTMARK "X-Mozilla-Status: 0001\nX-Mozilla-Status2: 00200000\n" MAIL "\n" MBOX},
        {"p/Mail/Local Folders/Archives", MBOX},
        {"p/Mail/Local Folders/Work.msf", ""},
        {"p/Mail/Local Folders/Work/cur/1.eml", "From - now\nX-Mozilla-Status: 0001\n" MAIL},
        {"p/Mail/Local Folders/Work/cur/2.eml", "X-Mozilla-Status: 0009\n" MAIL},
        {"p/Mail/Local Folders/Work/cur/3.eml", "X-Mozilla-Status: 0000\n" MAIL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        make_file(files[i][0], files[i][1]);
    assert_folders("p", "Local Folders/Archives|Local Folders/Work|host/INBOX");
    assert_role("p", "Local Folders/Archives", WF_ROLE_ARCHIVE, "Local Folders/");
    assert_flags("p", "host/INBOX", "du");
    assert_flags("p", "Local Folders/Work", "rdu");
}

static void test_flags_may_follow_a_semicolon(void)
{
    make_file("m/cur/1,U=1;2,S", MAIL);
    make_file("m/cur/2,U=2;2,ST", MAIL);
    make_file("m/cur/3!2,S", MAIL);
    assert_flags("m", "INBOX", "rdr");
}

#define LABELLED(labels) POSTMARK "X-GM-THRID: 1\nX-Gmail-Labels: " labels "\n" MAIL "\n"

static void test_gmails_labels_are_the_folders(void)
{
    make_file("t/All mail.mbox",
              LABELLED("Inbox,Unread,Category Updates,Trips/Rome")
                  LABELLED("Archived,Opened,\n \"Smith, Ana\",Trips/Rome")
                      LABELLED("Trash,Trips/Rome") LABELLED("Sent,Trips/Rome")
                          LABELLED("Archived,Important,IMAP_$NotJunk")
                              LABELLED("=?UTF-8?Q?Posteingang,Ge=C3=B6ffnet,B=C3=BCro?="));
    assert_folders("t", "Archive|Büro|INBOX|Sent|Smith, Ana|Trash|Trips/Rome");
    assert_flags("t", "Trips/Rome", "ur");
    assert_flags("t/All mail.mbox", "INBOX", "ur");

    make_file("Bills", LABELLED("Forged") MBOX MBOX);
    assert_folders("Bills", "Bills");
}

static void test_loose_messages_make_one_folder(void)
{
    make_file("m/Club/.mh_sequences", "cur: 1\nunseen: 2-3\n");
    make_file("m/Club/1", MAIL);
    make_file("m/Club/2", MBOX);
    make_file("m/Club/10", MAIL);
    make_file("m/Family/a.eml", MBOX);
    make_file("m/Family/b.EML", "Status: R\n" MAIL);
    make_file("m/Years/2019", MBOX);
    assert_folders("m", "Club|Family|Years/2019");
    assert_flags("m", "Club", "rur");
    assert_flags("m", "Family", "ur");
}

static void test_mail_that_is_not_read_is_named(void)
{
    static const char *const files[][2] = {
        {"m/Bills", MBOX},          {"m/Old.mbox.gz", "\x1f\x8b"}, {"m/work.pst", "!BDN"},
        {"m/Cut", "text\n\n" MBOX}, {"m/one.eml", MAIL},           {"m/Apple.mbox/Info.plist", ""},
        {"m/logo.gif", "GIF89a"},   {"m/notes.txt", "Buy milk\n"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
        make_file(files[i][0], files[i][1]);
    assert_folders("m",
                   "Apple unread|Bills|Cut unread|Old.mbox.gz unread|m unread|work.pst unread");
}

#define INNER "From cy@example.net Sat Jan  3 00:00:00 1970\nTo: inner\n\n"

static void test_an_mbox_is_split_as_its_writer_meant(void)
{
    static const struct {
        const char *text;
        guint count;
    } cases[] = {
        {POSTMARK "Content-Length: 57\n\n\n" INNER "\n" MBOX, 2},
        {POSTMARK "Content-Length: 57\n\n\n" INNER "\n", 1},
        /* A wrong size swallows nothing. */
        {POSTMARK "Content-Length: 30\n\ntext\n\n" MBOX MBOX, 3},
        {POSTMARK "Content-Length: 9999\n\ntext\n\n" MBOX, 2},
        {MBOX "From 0123abc Mon Sep 17 00:00:00 2001\nFrom: cy\nSubject: [PATCH]\n\n" MBOX, 2},
        {"From 01 Mon Sep 17 00:00:00 2001\n" MAIL "\nFrom 02 Mon Sep 17 00:00:00 2001\n" MAIL, 2},
        {POSTMARK "Content-Type: multipart/mixed;\n boundary=b\n\n--b\n\n" INNER "--b--\n\n" MBOX,
         2},
        /* Nor does a message whose parts were cut short. */
        {POSTMARK "Content-Type: multipart/mixed; boundary=b\n\n--b\n\n" POSTMARK
                  "Content-Type: multipart/mixed; boundary=b\n\n--b\n\n--b--\n",
         2},
        {MBOX "From ana Mo 2. Jän 1970\nFrom: ana\n" MAIL "\n"
              "\ufeff" MBOX,
         3},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        make_file("box", cases[i].text);
        g_test_message("case %" G_GSIZE_FORMAT, i);
        list("box", cases[i].count);
        g_autoptr(GBytes) bytes = g_bytes_new_static(cases[i].text, strlen(cases[i].text));
        g_assert_cmpint(wf_mbox_holds_several(bytes), ==, cases[i].count > 1);
    }
}

static void test_a_new_folder_follows_the_layout(void)
{
    static const char *const cases[][4] = {
        {"a", "a", "Büro/Q1", "a/.B&APw-ro.Q1"},
        {"b", "b/INBOX", "Büro/v1.0", "b/Büro/v1.0"},
        {"c", "c/Inbox|c/Entw&APw-rfe", "Büro", "c/B&APw-ro"},
        {"d", "d/inbox|d/.A.directory/B", "A/C", "d/.A.directory/C"},
        {"e", "e/home/INBOX|e/work|e/work/.Sent", "work/Trips", "e/work/.Trips"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        make_maildirs(cases[i][1]);
        g_autoptr(WfSource) source = wf_source_open(at(cases[i][0]), NULL);
        const WfSourceFolder *folder = wf_source_create(source, cases[i][2], NULL);
        g_assert_nonnull(folder);
        g_assert_true(g_str_has_suffix(folder->path, cases[i][3]));
        g_autoptr(WfSource) again = wf_source_open(at(cases[i][0]), NULL);
        g_assert_nonnull(wf_source_find(again, cases[i][2]));
    }
}

static void test_only_an_empty_folder_is_removed(void)
{
    make_maildirs("m|m/.Old");
    make_file("m/subscriptions", "V\t2\n\nOld\n");
    g_autoptr(WfSource) source = wf_source_open(at("m"), NULL);
    const WfSourceFolder *empty = wf_source_create(source, "A/B", NULL);
    const WfSourceFolder *full = wf_source_create(source, "C", NULL);
    g_autoptr(GBytes) message = g_bytes_new_static(MAIL, strlen(MAIL));
    g_assert_true(wf_source_append(source, full, message, NULL));
    assert_folders("m", "A/B|C|INBOX|Old");
    g_assert_true(wf_source_remove_empty(source, empty));
    g_assert_false(wf_source_remove_empty(source, full));
    assert_folders("m", "C|INBOX|Old");
    assert_flags("m", "C", "u");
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
    g_test_add_func("/source/accounts-side-by-side-each-have-special-folders",
                    test_accounts_side_by_side_each_have_special_folders);
    g_test_add_func("/source/mail-programs-layouts-are-known",
                    test_mail_programs_layouts_are_known);
    g_test_add_func("/source/a-thunderbird-profile-has-accounts-and-flags",
                    test_a_thunderbird_profile_has_accounts_and_flags);
    g_test_add_func("/source/flags-may-follow-a-semicolon", test_flags_may_follow_a_semicolon);
    g_test_add_func("/source/gmails-labels-are-the-folders", test_gmails_labels_are_the_folders);
    g_test_add_func("/source/loose-messages-make-one-folder", test_loose_messages_make_one_folder);
    g_test_add_func("/source/mail-that-is-not-read-is-named", test_mail_that_is_not_read_is_named);
    g_test_add_func("/source/an-mbox-is-split-as-its-writer-meant",
                    test_an_mbox_is_split_as_its_writer_meant);
    g_test_add_func("/source/a-new-folder-follows-the-layout",
                    test_a_new_folder_follows_the_layout);
    g_test_add_func("/source/only-an-empty-folder-is-removed",
                    test_only_an_empty_folder_is_removed);
    return g_test_run();
}
