/* Reading terms. All addresses are made up. */
#include <string.h>

#include "learner/error.h"
#include "learner/text/term.h"

static WfLanguage *english;
static WfGroups *groups;

static WfTerm *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    WfTerm *term = wf_term_parse(text, english, groups, &error);

    g_assert_no_error(error);
    return term;
}

static void assert_refused(const char *text, const char *hint)
{
    g_autoptr(GError) error = NULL;

    g_test_message("%.80s", text);
    g_assert_null(wf_term_parse(text, english, groups, &error));
    g_assert_error(error, WF_ERROR, WF_ERROR_USAGE);
    if (!strstr(error->message, hint))
        g_assert_cmpstr(error->message, ==, hint);
}

static void test_what_people_type_gets_one_spelling(void)
{
    static const char *const cases[][2] = {
        {"  Job\t", "job"},
        {"W-2 \n Form", "w-2 form"},
        {"Subject:Foo", "subject:foo"},
        {"subject : foo", "subject:foo"},
        {"subject:\"two words\"", "subject:two words"},
        {"subject:“two words”", "subject:two words"},
        {"„zwei Wörter“", "zwei wörter"},
        {"subject:'two words'", "subject:two words"},
        {"Subject: Re: lunch", "subject:\"re: lunch\""},
        {"\"from:me\"", "\"from:me\""},
        {"=Re\u0301sume\u0301", "=résumé"},
        {"=subject:résumé", "subject:=résumé"},
        {"\ufeffin\u00advoice", "invoice"},
        {"from:Ana <Ana@Example.org>", "from:ana@example.org"},
        {"From: \"Lopez, Ana\" <ana@example.org>", "from:ana@example.org"},
        {"from:ana+tag@example.org,", "from:ana+tag@example.org"},
        {"from:@example.org", "from:example.org"},
        {"from:*@example.org", "from:example.org"},
        {"sender:noreply@*", "from:noreply@"},
        {"cc:bo@example.org", "to:bo@example.org"},
        {"mailto:ana@example.org", "ana@example.org"},
        {"List-Id: Developers <dev.lists.example.org>", "list:dev.lists.example.org"},
        {"list:dev@lists.example.org", "list:dev.lists.example.org"},
        {"https://www.example.org:8080/a+b?c=d", "url:example.org"},
        {"url:example.org/path", "url:example.org"},
        {"attachment:*.PDF", "attachment:.pdf"},
        {"attachment:image/*", "attachment:image/"},
        {"attachment:image/svg+xml", "attachment:\"image/svg+xml\""},
        {"people:Bo <bo@example.org>, ana@example.org; bo@example.org",
         "people:ana@example.org,bo@example.org"},
        {"3X:bankruptcy", "3x:bankruptcy"},
        {"subject:not:2x:sale", "not:2x:subject:sale"},
        {"NOT sale", "not:sale"},
        {"DO NOT REPLY", "do not reply"},
        {"not now", "not now"},
        {"invoice -paid", "invoice + not:paid"},
        {"invoice+paid", "invoice + paid"},
        {"invoice AND paid", "invoice + paid"},
        {"job+from:ana@example.org+to:bo@example.org",
         "job + from:ana@example.org + to:bo@example.org"},
        {"from:ana subject:job offer", "from:ana + subject:job offer"},
        {"C++", "c++"},
        {"+44 20", "\"+44 20\""},
        {"10:30", "\"10:30\""},
        {"subject:/A + B\\/c/i + x", "subject:/A + B\\/c/ + x"},
        {"group: JOB  words", "group:Job words"},
        {"image:Scanned receipts", "image:Scanned receipts"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WfTerm) term = parse(cases[i][0]);
        g_autoptr(WfTerm) again = parse(wf_term_text(term));

        g_assert_cmpstr(wf_term_text(term), ==, cases[i][1]);
        g_assert_cmpstr(wf_term_text(again), ==, cases[i][1]);
        g_assert_true(wf_term_equal(term, again));
    }
}

static void test_a_fault_is_pointed_at(void)
{
    static const char *const cases[][2] = {
        {"", "missing"},
        {"subject:", "missing"},
        {"job + ", "missing"},
        {"//", "missing"},
        {"subjcet:job", "no field \"subjcet:\"; did you mean \"subject:\"?"},
        {"form:ana", "did you mean \"from:\"?"},
        {"Re: lunch", "double quotes"},
        {"!!!", "no letters"},
        {"invoic*", "no wildcard"},
        {"\"two words", "never closed"},
        {"caf\xe9", "UTF-8"},
        {"/abc", "at its end"},
        {"/a/b/", "\"b/\" follows"},
        {"/ab)c/", "after \"/ab\": unmatched closing parenthesis"},
        {"/a*/", "no text"},
        {"/(a)\\1/", "back references"},
        {"=/a/", "only before words"},
        {"0x:job", "from 1 to 1000"},
        {"99999999999999999999999x:job", "from 1 to 1000"},
        {"job OR work", "no OR"},
        {"job NOT offer", "not:other"},
        {"from:ana@example.org, bo@example.org", "not one address"},
        {"from:Ana <ana@example.org>, Bo <bo@example.org>", "several people"},
        {"list:Dev <dev", "names no list"},
        {"url:https://", "names no site"},
        {"people:ana", "\"ana\" is not an address"},
        {"group:exceutives", "did you mean \"executives\"?"},
        {"group:hen", "the group \"hen\" contains itself"},
        {"group:broken", "in the term 'group:broken': in the term 'subject:'"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
}

static void test_size_is_bounded(void)
{
    g_autofree char *long_word = g_strnfill(WF_TERM_BYTES_MAX + 1, 'a');

    for (guint level = 0; level <= WF_TERM_GROUP_DEPTH_MAX; level++) {
        g_autofree char *deep = g_strdup_printf("deep%u", level);
        g_autofree char *wide = g_strdup_printf("wide%u", level);
        g_autofree char *deeper = g_strdup_printf(level ? "group:deep%u" : "w%u", level - 1);
        g_autofree char *wider = g_strdup_printf(level ? "group:wide%u" : "w%u", level - 1);

        wf_groups_set(groups, deep, (const char *[]){deeper, NULL});
        wf_groups_set(groups, wide, (const char *[]){wider, wider, wider, wider, NULL});
    }
    wf_term_free(parse("group:deep7"));
    assert_refused("group:deep8", "more than 8 deep");
    assert_refused("group:wide7", "more than 5000 parts");
    assert_refused(long_word, "longer than 8192 bytes");
}

static void test_terms_that_ask_the_same_are_equal(void)
{
    static const struct {
        const char *a, *b;
        gboolean equal;
    } cases[] = {
        {"Jobs + offer", "offer + job", TRUE},
        {"w-2 form", "W 2 forms", TRUE},
        {"image:Cats", "image:cats", TRUE},
        {"job", "=job", FALSE},
        {"job", "not:job", FALSE},
        {"job", "2x:job", FALSE},
        {"job", "subject:job", FALSE},
        {"c", "c++", FALSE},
        {"job offer", "job + offer", FALSE},
        {"/\\d/", "/\\D/", FALSE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WfTerm) a = parse(cases[i].a);
        g_autoptr(WfTerm) b = parse(cases[i].b);

        g_assert_cmpint(wf_term_equal(a, b), ==, cases[i].equal);
    }
}

static void test_describes_in_english(void)
{
    static const char *const cases[][2] = {
        {"from:ana@example.org", "it is from ana@example.org"},
        {"subject:job + not:sale", "the subject has \"job\" and it does not mention \"sale\""},
        {"to:example.org + from:ana + =résumé",
         "it is to someone at example.org, it is from someone named \"ana\" and it mentions "
         "exactly \"résumé\""},
        {"3x:debt", "it mentions \"debt\" at least 3 times"},
        {"not:3x:debt", "it mentions \"debt\" fewer than 3 times"},
        {"ana@example.org", "it has ana@example.org in its addresses or text"},
        {"list:dev.example.org", "it came through the list dev.example.org"},
        {"url:example.org", "it links to example.org"},
        {"not:attachment:.pdf", "it does not have a .pdf attachment"},
        {"subject:/\\d+/", "the subject has text matching /\\d+/"},
        {"from:group:executives", "it is from someone in the group \"executives\""},
        {"people:b@example.org,a@example.org",
         "it is between just a@example.org and b@example.org"},
        {"image:cats", "it has a picture that looks like \"cats\""},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WfTerm) term = parse(cases[i][0]);
        g_autofree char *clause = wf_term_describe(term);

        g_assert_cmpstr(clause, ==, cases[i][1]);
    }
}

static void test_knows_what_it_depends_on(void)
{
    g_autoptr(WfTerm) term = parse("group:work + group:executives + image:cats");
    g_autoptr(WfTerm) word = parse("job");

    g_assert_cmpstrv(wf_term_groups(term), ((const char *[]){"work", "executives", NULL}));
    g_assert_cmpstrv(wf_term_concepts(term), ((const char *[]){"charts", "cats", NULL}));
    g_assert_null(wf_term_groups(word)[0]);
}

static void test_knows_when_absence_is_enough(void)
{
    g_autoptr(WfTerm) lacking = parse("not:sale + not:offer");
    g_autoptr(WfTerm) mixed = parse("not:sale + offer");
    g_autoptr(WfTerm) through_group = parse("group:work");

    g_assert_true(wf_term_is_negative(lacking));
    g_assert_false(wf_term_is_negative(mixed));
    g_assert_true(wf_term_is_negative(through_group));
}

static void test_plain_terms_name_a_feature(void)
{
    static const struct {
        const char *text;
        WfPlainKind kind;
    } cases[] = {
        {"Jobs", WF_PLAIN_WORD},
        {"東京", WF_PLAIN_WORD},
        {"subject:job", WF_PLAIN_SUBJECT_WORD},
        {"from:ana@example.org", WF_PLAIN_SENDER},
        {"from:example.org", WF_PLAIN_SENDER_DOMAIN},
        {"list:dev.example.org", WF_PLAIN_LIST},
        {"url:example.org", WF_PLAIN_HOST},
        {"job offer", WF_PLAIN_NONE},
        {"job + offer", WF_PLAIN_NONE},
        {"=job", WF_PLAIN_NONE},
        {"not:job", WF_PLAIN_NONE},
        {"from:ana", WF_PLAIN_NONE},
        {"c++", WF_PLAIN_NONE},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(WfTerm) term = parse(cases[i].text);
        g_autoptr(GArray) words = wf_words_split(english, cases[i].text);
        WfPlain plain = wf_term_plain(term);

        g_assert_cmpint(plain.kind, ==, cases[i].kind);
        if (plain.kind == WF_PLAIN_WORD)
            g_assert_cmphex(plain.stem, ==, g_array_index(words, WfWord, 0).stem);
    }
}

int main(int argc, char **argv)
{
    english = wf_language_new("english", NULL);
    groups = wf_groups_new();
    wf_groups_set(groups, "Job words", (const char *[]){"job", "résumé", NULL});
    wf_groups_set(groups, "executives", (const char *[]){"ana@example.org", NULL});
    wf_groups_set(groups, "work",
                  (const char *[]){"group:executives", "image:charts", "not:fun", NULL});
    wf_groups_set(groups, "hen", (const char *[]){"group:egg", NULL});
    wf_groups_set(groups, "egg", (const char *[]){"group:hen", NULL});
    wf_groups_set(groups, "broken", (const char *[]){"subject:", NULL});
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/term/what-people-type-gets-one-spelling",
                    test_what_people_type_gets_one_spelling);
    g_test_add_func("/term/a-fault-is-pointed-at", test_a_fault_is_pointed_at);
    g_test_add_func("/term/size-is-bounded", test_size_is_bounded);
    g_test_add_func("/term/terms-that-ask-the-same-are-equal",
                    test_terms_that_ask_the_same_are_equal);
    g_test_add_func("/term/describes-in-english", test_describes_in_english);
    g_test_add_func("/term/knows-what-it-depends-on", test_knows_what_it_depends_on);
    g_test_add_func("/term/knows-when-absence-is-enough", test_knows_when_absence_is_enough);
    g_test_add_func("/term/plain-terms-name-a-feature", test_plain_terms_name_a_feature);

    int status = g_test_run();
    wf_groups_free(groups);
    wf_language_free(english);
    return status;
}
