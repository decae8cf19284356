#include "learner/address.h"
#include "learner/error.h"

#include <glib/gstdio.h>
#include <string.h>

static WfSettings *load(const char *text, GError **error)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    WfSettings *settings = wf_settings_load(path, NULL, error);
    g_unlink(path);
    return settings;
}

static void test_a_file_is_read_however_it_was_saved(void)
{
    static const char *const files[] = {
        "store = /srv/my mail\nworkflow_folders = Später, #now\nreason_header = no\n",
        "\xEF\xBB\xBFstore=/srv/my mail \t\r\nworkflow_folders=Später,#now,\r\nreason_header=Off",
        "[whyfolder]\n Store = \"/srv/my mail/\"\nworkflow-folders = 'Später', \"#now\"\n"
        "reason_header = 'false'\n",
        "; old\rstore = “/srv/my mail” # just\u00A0moved\rworkflow_folders = Später,\r  '#now'\r"
        "reason_header = 0 #why not\r",
    };
    static const char *const folders[] = {"Später", "#now", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WfSettings) settings = load(files[i], &error);
        g_assert_no_error(error);
        g_assert_nonnull(settings);
        g_assert_cmpstr(settings->store, ==, "/srv/my mail");
        g_assert_true(g_strv_equal((const char *const *)settings->workflow_folders, folders));
        g_assert_false(settings->reason_header);
        g_assert_cmpstr(settings->separator, ==, "/");
        g_assert_cmpuint(settings->socket_mode, ==, 0660);
    }
}

static void test_a_mistake_is_named(void)
{
    static const char *const cases[][2] = {
        {"seperator = .", "no setting \"seperator\"; did you mean separator?"},
        {"language = klingon", "klingon"},
        {"store[de] = /x", "no setting \"store[de]\""},
        {"separator = //", "separator should be one punctuation mark"},
        {"socket_mode = rw", "socket_mode should be an octal mode"},
        {"reason_header = maybe", "reason_header should be yes or no"},
        {"local_domains = example.org example.net", "commas between them"},
        {"store =", "store should be a directory"},
        {"store =\u00A0/x", "\"store = <U+00A0>/x\" holds a no-break"},
        {"store\u202F= /x", "\"store<U+202F> = /x\" holds a no-break"},
        {"store = /x\u200B # moved", "\"store = /x<U+200B>\" holds an invisible character"},
        {"store = /x\n\u00A0\naccount = bo", "the line \"<U+00A0>\" holds"},
        {"workflow_folders = Later,\u3000Done", "U+3000"},
        {"[addresses]\nbo.lind@example.org = bo@example.org\u200E", "U+200E"},
        {"store: /x", "name = value"},
        {"[milter]", "no section [milter]"},
        {"\xFF\xFEs", "not UTF-8"},
        {"[addresses]\nsocket = unix:/x", "put the setting socket above [addresses]"},
        {"[addresses]\nteam = ana, bo", "one mailbox"},
        {"[addresses]\na = b\nb = c", "a leads to b, which is itself"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(load(cases[i][0], &error));
        g_assert_error(error, WF_ERROR, WF_ERROR_CONFIG);
        if (!strstr(error->message, cases[i][1]))
            g_test_fail_printf("%s", error->message);
    }
}

static void test_all_spellings_of_an_address_name_one_mailbox(void)
{
    g_autoptr(WfSettings) settings = load("local_domains = Example.NET\n"
                                          "[addresses]\nBo.Lind@example.org = BO@example.org\n",
                                          NULL);
    static const char *const cases[][2] = {
        {"<BO+Tag@Example.ORG>", "bo@example.org"},
        {" \"bo\"@example.org. ", "bo@example.org"},
        {"<@relay.example.com:bo@example.org>", "bo@example.org"},
        {"bo.lind+x@example.org", "bo@example.org"},
        {"Ana+a+b@example.net", "ana"},
        {"ana", "ana"},
        {"+1@example.org", "+1@example.org"},
        {"JU\xCC\x88RGEN@example.org", "jürgen@example.org"},
        {"strauß@example.org", "strauß@example.org"},
        {"<>", NULL},
        {"", NULL},
        {"bo@", NULL},
        {"@example.org", NULL},
        {"Bo <bo@example.org>", NULL},
        {"bo\n@example.org", NULL},
        {"\xFF@example.org", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = wf_address_mailbox(settings, cases[i][0], NULL);
        g_assert_cmpstr(name, ==, cases[i][1]);
    }
}

static void test_no_name_leads_outside_the_store(void)
{
    g_autoptr(WfSettings) settings = load("store = /srv/store", NULL);
    static const char *const cases[][2] = {
        {"bo@example.org", "bo@example.org"}, {"jürgen", "jürgen"}, {"..", "%2E."},
        {"../../etc", "%2E.%2F..%2Fetc"},     {"%2F", "%252F"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = wf_address_store_path(settings, cases[i][0]);
        g_autofree char *expected = g_strconcat("/srv/store/", cases[i][1], NULL);
        g_assert_cmpstr(path, ==, expected);
        g_autofree char *name = wf_address_from_store_entry(cases[i][1]);
        g_assert_cmpstr(name, ==, cases[i][0]);
    }
    g_assert_null(wf_address_from_store_entry("lost+found"));
    g_assert_null(wf_address_from_store_entry(".new-1234"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/a-file-is-read-however-it-was-saved",
                    test_a_file_is_read_however_it_was_saved);
    g_test_add_func("/settings/a-mistake-is-named", test_a_mistake_is_named);
    g_test_add_func("/address/all-spellings-name-one-mailbox",
                    test_all_spellings_of_an_address_name_one_mailbox);
    g_test_add_func("/address/no-name-leads-outside-the-store",
                    test_no_name_leads_outside_the_store);
    return g_test_run();
}
