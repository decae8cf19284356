/* Reading a Sieve script for the mail that it keeps in the inbox. */
#include "learner/error.h"
#include "learner/sieve.h"
#include "learner/text/sieve-keeps.h"

/* Each rule's terms and then ";". A keep that no rule expresses is "?". */
static char *rules_of(const char *script)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) keeps = wf_sieve_keeps(script, &error);
    g_assert_no_error(error);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keeps->len; i++) {
        const GPtrArray *rules = g_array_index(keeps, WfSieveKeep, i).rules;
        g_string_append(text, rules ? "" : "?");
        for (guint j = 0; rules && j < rules->len; j++) {
            g_autofree char *terms = g_strjoinv(" ", g_ptr_array_index(rules, j));
            g_string_append_printf(text, "%s;", terms);
        }
    }
    return g_string_free(text, FALSE);
}

static void test_tests_become_rules(void)
{
    static const char *const cases[][2] = {
        {"address \"from\" [\"a@x.example\", \"b@x.example\"]",
         "from:a@x.example;from:b@x.example;"},
        {"ADDRESS :Comparator \"i;ascii-casemap\" :IS \"From\" \"a@x.example\"",
         "from:a@x.example;"},
        {"address :domain \"to\" \"x.example\"", "to:/@x\\.example$/;"},
        {"address :domain \"from\" \"xn--bcher-kva.example\"", "from:xn--bcher-kva.example;"},
        {"address :contains \"from\" \"bcher\"", "from:/bcher/;from:/@.*[^ -~]/;"},
        {"address :matches \"from\" \"*@*.x.example\"", "from:/@.*\\.x\\.example$/;"},
        {"address :domain :regex \"to\" \"^a$\"", "to:/@a$/;to:/@.*[^ -~]/;"},
        {"address :localpart \"to\" \"a b\"", "?"},
        {"header :matches \"subject\" \"a?b*\"", "subject:/^a.?b/;"},
        {"header :matches \"subject\" \"a ? b\"", "subject:/^a.{0,3}b$/;"},
        {"header :matches \"subject\" \"*2\\\\*3\"", "subject:/2\\*3$/;"},
        {"header :is \"subject\" \" a  b \"", "subject:/^a b$/;"},
        {"header :regex \"subject\" \"a/b\"", "subject:/a\\/b/;"},
        {"header :regex \"subject\" \"a\\\\/b\"", "subject:/a\\/b/;"},
        {"header :regex \"subject\" \"^(a|[0-9]{2}) {2}b.[^c]+\"",
         "subject:/^(a|[0-9]{2}) ?b.?.*/;"},
        {"header :regex \"subject\" \"\\\\<a[\\\\d]\"", "subject:/.*a.?/;"},
        {"header :regex \"subject\" \"a+?\"", "?"},
        {"header :is \"from\" \"Ana <a@x.example>\"", "from:a@x.example;"},
        {"header :matches \"cc\" \"*<a@x.example>\"", "to:a@x.example;"},
        {"header :contains \"from\" \"Ana\"", "?"},
        {"header :contains \"from\" \"a@x.example\"", "from:/a@x\\.example/;"},
        {"header :contains \"cc\" \"@x.example>\"", "to:/@x\\.example/;"},
        {"header :contains \"to\" \"j.doe\"", "?"},
        {"header :matches \"x-a\" \"b*\"", "header:x-a=/^b/;"},
        {"header :contains \"x-a\" \"b\"",
         "header:x-a=/b/;header:x-a=/.{116}|^(?=.*[^ -~]).{29}/;"},
        {"header :comparator \"i;ascii-numeric\" \"x-a\" \"1\"", "?"},
        {"header :mime :anychild \"content-type\" \"a\"", "?"},
        {"exists \"a+b\"", "?"},
        {"body :contains \"c\"", "?"},
        {"allof (anyof (exists \"a\", exists \"b\"), size :over 1K, exists \"c\")",
         "header:a header:c;header:b header:c;"},
        {"allof (false, exists \"a\")", ""},
        {"header :contains \"to\" \"Ana\"", "?"},
        {"header :matches \"subject\" \"*\"", "?"},
        {"header :is \"subject\" \"${name}\"", "?"},
        {"header :value \"ge\" \"x-score\" \"5\"", "?"},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strdup_printf("if %s\r\n{\r\n\tkeep;\r\n}\r\n", cases[i][0]);
        g_autofree char *rules = rules_of(script);
        g_assert_cmpstr(rules, ==, cases[i][1]);
    }
}

static void test_only_blocks_that_keep_count(void)
{
    static const char *const cases[][2] = {
        {"fileinto \"A\"; keep;", "header:a;"},
        {"fileinto :copy \"A\"; stop;", "header:a;"},
        {"addflag \"name\" \"$x\"; stop;", "header:a;"},
        {"if exists \"b\" { discard; } else { keep; }", "header:a;"},
        {"return;", "header:a;"},
        {"addflag \"$x\"; removeflag \"$x\"; keep;", "header:a;"},
        {"setflag \"\"; keep;", "header:a;"},
        {"fileinto :copy \"A\";", ""},
        {"redirect \"a@x.example\"; stop;", ""},
        {"setflag \"$x\"; if exists \"b\" { keep; }", ""},
        {"discard; stop; keep;", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strdup_printf("if exists \"a\" { %s }", cases[i][0]);
        g_autofree char *rules = rules_of(script);
        g_assert_cmpstr(rules, ==, cases[i][1]);
    }
}

static void test_an_else_counts_if_it_singles_mail_out(void)
{
    static const char *const cases[][2] = {
        {"not exists \"a\"", "header:a;"},
        {"allof (not exists \"a\", not exists \"b\")", "header:a;header:b;"},
        {"anyof (not exists \"a\", exists \"b\")", "header:a;"},
        {"not exists \"a\" {} elsif exists \"b\"", "header:a;"},
        {"not size :over 1M", "?"},
        {"exists \"a\"", ""},
        {"allof (not exists \"a\", exists \"b\")", ""},
        {"not exists \"a\" {} if exists \"b\"", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script = g_strdup_printf("if %s { discard; } else { keep; }", cases[i][0]);
        g_autofree char *rules = rules_of(script);
        g_assert_cmpstr(rules, ==, cases[i][1]);
    }
}

static void test_an_included_script_counts_where_it_is_included(void)
{
    /* The active script, the script "k", and the rules. */
    static const char *const cases[][3] = {
        {"if exists \"a\" { include \"k\"; }", "keep; stop;", "header:a;"},
        {"if exists \"a\" { include \"k\"; }", "if exists \"b\" { stop; }", "header:a header:b;"},
        {"if exists \"a\" { include \"k\"; }", "include :once \"k\"; keep;", "header:a;"},
        {"if exists \"a\" { include :global \"k\"; }", "", "header:a;"},
        {"if exists \"a\" { include \"other\"; }", "", "header:a;"},
        {"if exists \"a\" { include :optional \"other\"; }", "", ""},
        {"if exists \"a\" { include \"k\"; }", "return; keep;", ""},
        {"if exists \"a\" { discard; include \"k\"; }", "stop;", ""},
        {"include \"k\";", "keep; stop;", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) script = g_string_new(cases[i][0]);
        wf_sieve_append_included(script, "k", cases[i][1]);
        g_autofree char *rules = rules_of(script->str);
        g_assert_cmpstr(rules, ==, cases[i][2]);
    }
}

static void test_includes_that_multiply_are_given_up_on(void)
{
    g_autoptr(GString) script = g_string_new("include \"0\";");
    for (guint i = 0; i < 30; i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        g_autofree char *twice = g_strdup_printf("include \"%u\"; include \"%u\";", i + 1, i + 1);
        wf_sieve_append_included(script, name, twice);
    }
    g_autofree char *rules = rules_of(script->str);
    g_assert_cmpstr(rules, ==, "?");
}

static void test_faults_are_refused(void)
{
    g_autoptr(GString) deep = g_string_new("if ");
    for (guint i = 0; i <= WF_SIEVE_DEPTH_MAX; i++)
        g_string_append(deep, "not ");
    g_string_append(deep, "true { keep; }");
    const char *scripts[] = {"keep", "if true {", "reject \"a\\", "reject text:\na",
                             "/* a", "}",         "a [\"b\",];",  deep->str};
    for (guint i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(wf_sieve_parse(scripts[i], &error));
        g_assert_error(error, WF_ERROR, WF_ERROR_DATA);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sieve/tests-become-rules", test_tests_become_rules);
    g_test_add_func("/sieve/only-blocks-that-keep-count", test_only_blocks_that_keep_count);
    g_test_add_func("/sieve/an-else-counts-if-it-singles-mail-out",
                    test_an_else_counts_if_it_singles_mail_out);
    g_test_add_func("/sieve/an-included-script-counts-where-it-is-included",
                    test_an_included_script_counts_where_it_is_included);
    g_test_add_func("/sieve/includes-that-multiply-are-given-up-on",
                    test_includes_that_multiply_are_given_up_on);
    g_test_add_func("/sieve/faults-are-refused", test_faults_are_refused);
    return g_test_run();
}
