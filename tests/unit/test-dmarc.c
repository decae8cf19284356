#include "learner/mail/dmarc.h"

static gboolean failed(const char *site, const char *headers)
{
    g_auto(GStrv) ids = g_strsplit(site, ",", -1);
    g_auto(GStrv) results = g_strsplit(headers, "\n", -1);
    return wf_dmarc_failed(&(WfSettings){.authserv_id = ids}, results);
}

static void test_the_sites_failure_is_found_however_it_is_written(void)
{
    static const char *const cases[] = {
        "mx.example.org; dmarc=fail (p=none dis=none) header.from=example.net",
        "MX.Example.ORG 1; spf=pass smtp.mailfrom=\"a(b\"@example.net;\tDMARC/1 = Fail",
        "(ours) \"mx.example.org\"; dkim=none (a \"(b\\)) c); dmarc=(why)fail;",
        "mx.example.org/4F2A1; dmarc=fail",
        "mx.example.org; dmarc=pass\nmx.example.org; dkim=pass\nmx.example.org; dmarc=fail",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(failed("mx2.example.org,mx.example.org", cases[i]));
        g_assert_true(failed("", cases[i]));
    }
}

static void test_nothing_else_is_a_failure(void)
{
    static const char *const cases[] = {
        "",
        "mx.example.org; dkim=fail; spf=fail; dmarc=pass",
        "mx.example.org; arc=pass (i=1; dmarc=fail); dmarc=none",
        "mx.example.org; dkim=none reason=\"; dmarc=fail\"",
        "mx.example.org; x-dmarc=fail; dmarc=failsafe",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_false(failed("", cases[i]));
}

static void test_other_hosts_count_only_while_the_site_is_unnamed(void)
{
    g_assert_false(failed("mx.example.org", "mx.example.org.example.net; dmarc=fail"));
    g_assert_true(failed("", "mx.example.org.example.net; dmarc=fail"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dmarc/the-sites-failure-is-found-however-it-is-written",
                    test_the_sites_failure_is_found_however_it_is_written);
    g_test_add_func("/dmarc/nothing-else-is-a-failure", test_nothing_else_is_a_failure);
    g_test_add_func("/dmarc/other-hosts-count-only-while-the-site-is-unnamed",
                    test_other_hosts_count_only_while_the_site_is_unnamed);
    return g_test_run();
}
