#include "tools/web/limits.h"
#include "tools/web/sessions.h"
#include "tools/web/template.h"
#include "tools/web/throttle.h"

/* A template's name is its text. */
static const char *itself(const char *name)
{
    return name;
}

static void test_templates(void)
{
    static const char *const cases[][2] = {
        {"{{text}}", "&lt;a b=&quot;c&apos;&gt;&amp;{{one}}"},
        {"{{%text}}", "%3Ca%20b%3D%22c%27%3E%26%7B%7Bone%7D%7D"},
        {"{{missing}}{{one.missing}}{{half}}", "0.5"},
        {"{{one}} day{{~one}}, {{zero}} day{{~zero}}", "1 day, 0 days"},
        {"{{#list}}{{name}}{{one}},{{/}}", "a1,b2,"},
        {"{{?list}}once{{/}}{{^list}}never{{/}}", "once"},
        {"{{#zero}}{{#list}}x{{/}}y{{/}}z", "z"},
        {"{{^none}}empty{{/}}{{#none}}x{{/}}", "empty"},
        {"{{#one}}{{.}}{{/}}{{>part}}", "1part"},
    };
    json_auto_t *data =
        json_pack("{ss si si sf s[] s[{ss}{sssi}]}", "text", "<a b=\"c'>&{{one}}", "zero", 0, "one",
                  1, "half", 0.5, "none", "list", "name", "a", "name", "b", "one", 2);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) page = wf_template_render(itself, cases[i][0], data);
        g_assert_cmpstr(page->str, ==, cases[i][1]);
    }
}

static guint tries_allowed(WfThrottle *throttle, const char *client_start)
{
    guint count = 0;
    for (; count < 100; count++) {
        g_autofree char *mailbox = g_strdup_printf("%s%u", client_start, count);
        if (wf_throttle_try(throttle, mailbox, mailbox))
            break;
        /* A success of one's own in between buys nothing. */
        if (!wf_throttle_try(throttle, "own", mailbox))
            wf_throttle_forgive(throttle, "own", mailbox);
    }
    return count;
}

static void test_one_network_is_slowed(void)
{
    WfThrottle *throttle = wf_throttle_new();
    g_assert_cmpuint(tries_allowed(throttle, "2001:db8::"), ==, 10);
    g_assert_cmpuint(tries_allowed(throttle, "no address "), ==, 10);
    g_assert_cmpuint(tries_allowed(throttle, "192.0.2."), ==, 100);
    wf_throttle_free(throttle);
}

static void test_the_wait_ends_and_doubles(void)
{
    WfThrottle *throttle = wf_throttle_new();
    for (guint i = 0; i < 3; i++)
        g_assert_cmpuint(wf_throttle_try(throttle, "bo", NULL), ==, 0);
    g_assert_cmpuint(wf_throttle_try(throttle, "bo", NULL), >, 0);
    g_usleep(2 * G_TIME_SPAN_SECOND);
    g_assert_cmpuint(wf_throttle_try(throttle, "bo", NULL), ==, 0);
    g_assert_cmpuint(wf_throttle_try(throttle, "bo", NULL), >, 2);
    wf_throttle_free(throttle);
}

static void test_signing_in_delays_nobody(void)
{
    WfThrottle *throttle = wf_throttle_new();
    for (char name[] = "a"; *name < 'a' + 10; ++*name)
        g_assert_cmpuint(wf_throttle_try(throttle, name, "192.0.2.1"), ==, 0);
    g_usleep(2 * G_TIME_SPAN_SECOND);
    for (guint i = 0; i < 3; i++) {
        g_assert_cmpuint(wf_throttle_try(throttle, "bo", "192.0.2.1"), ==, 0);
        wf_throttle_forgive(throttle, "bo", "192.0.2.1");
    }
    /* Nor has it bought any guesses. */
    g_assert_cmpuint(wf_throttle_try(throttle, "cy", "192.0.2.1"), ==, 0);
    g_assert_cmpuint(wf_throttle_try(throttle, "dee", "192.0.2.1"), >, 0);
    wf_throttle_free(throttle);
}

static gboolean is_live(WfSessions *sessions, const char *key)
{
    WfVisitor visitor = wf_sessions_find(sessions, key);
    gboolean live = visitor.mailbox != NULL;
    wf_visitor_clear(&visitor);
    return live;
}

static void test_sessions_are_bounded(void)
{
    WfSessions *sessions = wf_sessions_new(3600);
    g_autofree char *others = wf_sessions_begin(sessions, "ana");
    g_autofree char *first = wf_sessions_begin(sessions, "bo");
    g_assert_true(is_live(sessions, first));
    g_usleep(1000);
    for (guint i = 0; i < WF_WEB_SESSIONS_EACH_MAX; i++)
        g_free(wf_sessions_begin(sessions, "bo"));
    g_assert_false(is_live(sessions, first));
    g_assert_true(is_live(sessions, others));
    wf_sessions_free(sessions);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/web/templates-escape-and-repeat", test_templates);
    g_test_add_func("/web/one-network-is-slowed", test_one_network_is_slowed);
    g_test_add_func("/web/too-many-sessions-end-only-ones-own-stalest", test_sessions_are_bounded);
    g_test_add_func("/web/the-wait-ends-and-doubles", test_the_wait_ends_and_doubles);
    g_test_add_func("/web/signing-in-delays-nobody-at-that-address", test_signing_in_delays_nobody);
    return g_test_run();
}
