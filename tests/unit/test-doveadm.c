#include "learner/doveadm.h"

#include <glib/gstdio.h>

/* The broker finds a doveadm that prints its arguments. */
static char *install_doveadm(void)
{
    char *directory = g_dir_make_tmp("whyfolder-XXXXXX", NULL);
    g_autofree char *program = g_build_filename(directory, "doveadm", NULL);
    g_assert_true(g_file_set_contents_full(program, "#!/bin/sh\necho \"$@\"\n", -1,
                                           G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
    g_assert_true(g_setenv("PATH", directory, TRUE));
    return directory;
}

static gboolean is_served(const WfSettings *settings, const char *user)
{
    g_autoptr(WfDoveadm) doveadm = wf_doveadm_new(settings, user, NULL);
    g_autofree char *output = wf_doveadm_ask_text(doveadm, WF_QUERY_SCRIPTS, "", NULL);
    g_autofree char *expected = g_strdup_printf("sieve list -u %s\n", user);
    if (output)
        g_assert_cmpstr(output, ==, expected);
    return output != NULL;
}

static void test_the_broker_serves_a_user_only_while_admitted(void)
{
    g_autofree char *directory = install_doveadm();
    const WfSettings settings = {0};
    g_assert_true(wf_doveadm_start_broker(&settings, NULL));
    g_assert_false(is_served(&settings, "bo@example.org"));

    wf_doveadm_admit("bo@example.org");
    wf_doveadm_admit("bo@example.org");
    g_assert_true(is_served(&settings, "bo@example.org"));
    g_assert_false(is_served(&settings, "ana@example.org"));
    wf_doveadm_dismiss("bo@example.org");
    g_assert_true(is_served(&settings, "bo@example.org"));
    wf_doveadm_dismiss("bo@example.org");
    g_assert_false(is_served(&settings, "bo@example.org"));

    g_autofree char *program = g_build_filename(directory, "doveadm", NULL);
    g_assert_cmpint(g_remove(program) | g_remove(directory), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/doveadm/the-broker-serves-a-user-only-while-admitted",
                    test_the_broker_serves_a_user_only_while_admitted);
    return g_test_run();
}
