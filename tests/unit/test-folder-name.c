#include "learner/error.h"
#include "learner/folder-name.h"

static void test_typed_names_are_cleaned(void)
{
    static const char *const cases[][2] = {
        {" Projects / Apollo\n", "Projects/Apollo"},
        {"Entwu\xCC\x88rfe", "Entwürfe"},
        {"inbox", "INBOX"},
        {"Inbox/Bills", "INBOX/Bills"},
        {"Old/inbox", "Old/inbox"},
        {"R&D", "R&D"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *clean = wf_folder_name_clean(cases[i][0], NULL);
        g_assert_cmpstr(clean, ==, cases[i][1]);
    }
}

static void test_impossible_names_are_refused(void)
{
    g_autofree char *too_long = g_strnfill(WF_FOLDER_NAME_MAX + 1, 'x');
    const char *const names[] = {"",    " ",      "/a",   "a//b",   "a/",    "../a",
                                 "a/.", "a\r\nb", "\xFF", "a\033b", too_long};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(wf_folder_name_clean(names[i], &error));
        g_assert_error(error, WF_ERROR, WF_ERROR_USAGE);
    }
}

static void assert_kind(WfFolderKind kind, const char *listed)
{
    g_autoptr(WfSettings) settings = wf_settings_load("/dev/null", NULL, NULL);
    g_auto(GStrv) names = g_strsplit(listed, "|", -1);
    for (GStrv name = names; *name; name++)
        if (wf_folder_kind(settings, *name) != kind)
            g_test_fail_printf("%s is of kind %d", *name, wf_folder_kind(settings, *name));
}

static void test_names_tell_a_folders_use(void)
{
    assert_kind(WF_FOLDER_INBOX, "INBOX");
    assert_kind(WF_FOLDER_UNLEARNED, "Trash|trash/Old|INBOX/Sent|[Gmail]/All Mail|sent_items|"
                                     "Gelöschte Elemente|Archives/2019|Archive 2019|Archive2019|"
                                     "sent-mail-jan-2019|[Gmail]/Important|Shared/ana/INBOX");
    assert_kind(WF_FOLDER_DATED, "2019|2019/Taxes|Bills/2019|2019-03|201903|03.2019|2019-2020|"
                                 "March|Mar '19|mar_2001|2019 März|mars 2020|Q1 2019|FY2019|"
                                 "enero de 2020|2019年3月|03 March|2019-03-01");
    assert_kind(WF_FOLDER_WORKFLOW, "To do|TODO|to-do/Bills|Projects/Done|À faire");
    assert_kind(WF_FOLDER_ORDINARY, "2001_plan|Projects/Mayfair|Projects/Mars|Sentinel|Binance|"
                                    "Projects/Drafts|INBOX/Bills|1234|20194|Windows 2000|Important|"
                                    "Donetsk|Q1|public_relations|Archive tools");
}

static void assert_role(WfFolderRole role, const char *listed)
{
    g_auto(GStrv) names = g_strsplit(listed, "|", -1);
    for (GStrv name = names; *name; name++)
        if (wf_folder_role(*name) != role)
            g_test_fail_printf("%s is %s", *name, wf_folder_role_name(wf_folder_role(*name)));
}

static void test_special_folders_are_known_wherever_they_lie(void)
{
    assert_role(WF_ROLE_TRASH, "Trash|[Gmail].Trash|work/Trash|work.Deleted Items|Trash/Travel|"
                               "INBOX^Papierkorb|home/[Google Mail]/Papierkorb");
    assert_role(WF_ROLE_JUNK, "[Gmail].Spam|work/Junk E-mail|Junk 2|Wiadomości-śmieci|Søppelpost");
    assert_role(WF_ROLE_TRASH, "Trash1|Old/Deleted Items (2)/Bills|Çöp kutusu|削除済みアイテム");
    assert_role(WF_ROLE_SENT, "[Gmail].Sent Mail|work/sent-mail|Sent.2019");
    assert_role(WF_ROLE_DRAFTS, "Drafts|[Gmail]/Drafts|INBOX.Templates");
    assert_role(WF_ROLE_ARCHIVE, "Archive|INBOX/Archiv|Archives/2019|Archive.2019");
    assert_role(WF_ROLE_VIRTUAL, "[Gmail]/Wichtig|work/[Gmail]/Markiert");
    assert_role(WF_ROLE_ALL, "[Gmail].All Mail|[Google Mail]/Alle Nachrichten");
    assert_role(WF_ROLE_INBOX, "INBOX|work/Inbox|work.INBOX|Posteingang");
    assert_role(WF_ROLE_ORDINARY, "INBOX/Bills|Projects/Drafts|archive.org|Junkyard|Important|"
                                  "Inbox Zero|Music/Trash Metal|Bin 389");
}

static void test_special_use_flags_give_roles(void)
{
    g_assert_cmpint(wf_folder_role_of_flags("\\HasNoChildren \\TRASH"), ==, WF_ROLE_TRASH);
    g_assert_cmpint(wf_folder_role_of_flags("\\Archive \\All"), ==, WF_ROLE_ALL);
    g_assert_cmpint(wf_folder_role_of_flags("\\Marked"), ==, WF_ROLE_ORDINARY);
    g_assert_cmpint(wf_folder_role_of_flags(""), ==, WF_ROLE_ORDINARY);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/folder-name/typed-names-are-cleaned", test_typed_names_are_cleaned);
    g_test_add_func("/folder-name/impossible-names-are-refused", test_impossible_names_are_refused);
    g_test_add_func("/folder-name/names-tell-a-folders-use", test_names_tell_a_folders_use);
    g_test_add_func("/folder-name/special-folders-are-known-wherever-they-lie",
                    test_special_folders_are_known_wherever_they_lie);
    g_test_add_func("/folder-name/special-use-flags-give-roles", test_special_use_flags_give_roles);
    return g_test_run();
}
