/* Matching terms. The message is made up. */
#include <string.h>
#include <time.h>

#include "learner/text/term.h"

typedef struct {
    const char *term;
    guint count;
    const char *spans; /* between bars */
} Case;

static WfDigest *digest_with(const char *text)
{
    WfDigest *digest = wf_digest_new();
    const struct {
        char **field;
        const char *value;
    } strings[] = {
        {&digest->from, "ana.lopez@mail.example.org"},
        {&digest->from_name, "Ana López Roberts (boss@example.com)"},
        {&digest->list, "dev.lists.example.net"},
        {&digest->subject, "[Jobs] Your résumé and tax"},
        {&digest->text, text},
    };
    WfAttachment attachments[] = {
        {g_strdup("Annual_Report.PDF"), g_strdup("application/octet-stream")},
        {g_strdup(""), g_strdup("image/png")},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(strings); i++) {
        g_free(*strings[i].field);
        *strings[i].field = g_strdup(strings[i].value);
    }
    g_strfreev(digest->recipients);
    digest->recipients = g_strsplit("bo@example.net cy@example.net", " ", -1);
    g_strfreev(digest->link_hosts);
    digest->link_hosts = g_strsplit("shop.example.com xn--bcher-kva.example", " ", -1);
    g_array_append_vals(digest->attachments, attachments, G_N_ELEMENTS(attachments));
    return digest;
}

static char *join_spans(const GArray *spans)
{
    GString *all = g_string_new(NULL);

    for (guint i = 0; i < spans->len; i++) {
        const WfSpan *span = &g_array_index(spans, WfSpan, i);

        g_string_append_printf(all, "%s%.*s", i ? "|" : "", (int)span->length, span->text);
    }
    return g_string_free(all, FALSE);
}

static void check(const char *text, const Case *cases)
{
    g_autoptr(WfLanguage) language = wf_language_new("english", NULL);
    g_autoptr(WfDigest) digest = digest_with(text);
    g_autoptr(WfDocument) document = wf_document_new(digest, language);
    g_autoptr(WfGroups) groups = wf_groups_new();
    WfImageMatch cat = {"Cats", "tom.png", 1};

    document->image_matches = g_array_new(FALSE, FALSE, sizeof cat);
    g_array_append_val(document->image_matches, cat);
    wf_groups_set(groups, "job words", (const char *[]){"job", "salary", "offer + not:sale", NULL});
    wf_groups_set(groups, "team", (const char *[]){"bo@example.net", "ana lopez", NULL});
    wf_groups_set(groups, "empty", (const char *[]){NULL});
    for (; cases->term; cases++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(WfTerm) term = wf_term_parse(cases->term, language, groups, &error);
        g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WfSpan));

        g_test_message("%s", cases->term);
        g_assert_no_error(error);
        g_assert_cmpuint(wf_term_match(term, document, NULL), ==, cases->count);
        g_assert_cmpuint(wf_term_match(term, document, spans), ==, cases->count);

        g_autofree char *found = join_spans(spans);
        g_assert_cmpstr(found, ==, cases->spans);
    }
}

static void test_words_match_by_stem_or_exactly(void)
{
    const Case cases[] = {
        {"job", 2, "Jobs|Job"},
        {"subject:job", 1, "Jobs"},
        {"body:job", 1, "Job"},
        {"the", 1, "the"},
        {"jo", 0, ""},
        {"resumes", 2, "résumé|resume"},
        {"=résumé", 1, "résumé"},
        {"=resume", 1, "resume"},
        {"=resumes", 0, ""},
        {"c++", 1, "C++"},
        {"c#", 0, ""},
        {"$100", 1, "$100"},
        {"€100", 0, ""},
        {"[jobs]", 1, "[Jobs]"},
        {0},
    };

    check("We resume the Job in C++ for $100.", cases);
}

static void test_phrases_cross_lines_but_not_fields(void)
{
    const Case cases[] = {
        {"w-2 form", 1, "W-2\n> forms"},
        {"=w-2 form", 0, ""},
        {"form w-2", 0, ""},
        {"return w-2", 0, ""},
        {"ha ha", 1, "ha ha"},
        {"tax return", 0, ""},
        {"/tax\\s*return/", 0, ""},
        {0},
    };

    check("return the W-2\n> forms, ha ha ha", cases);
}

static void test_unspaced_scripts_match_anywhere(void)
{
    const Case cases[] = {
        {"東京", 1, "東京"}, {"猫", 1, "猫"}, {"3月", 1, "3月"},     {"請求書", 1, "請求\n書"},
        {"東京都", 0, ""},   {"京京", 0, ""}, {"ขอบคุณ", 1, "ขอบคุณ"}, {0},
    };

    check("3月末に東京、京都の子猫の請求\n書 ขอบคุณครับ", cases);
}

static void test_senders_match_by_address_domain_or_name(void)
{
    const char *from = "ana.lopez@mail.example.org";

    const Case cases[] = {
        {"from:Ana.Lopez@mail.example.org", 1, from},
        {"from:lopez@mail.example.org", 0, ""},
        {"from:example.org", 1, from},
        {"from:ample.org", 0, ""},
        {"from:ana.lopez@", 1, from},
        {"from:ana lopez", 1, "Ana López Roberts (boss@example.com)"},
        {"from:robert", 0, ""},
        {"from:boss@example.com", 0, ""},
        {"from:example.com", 0, ""},
        {"from:/^ana\\./", 1, from},
        {"from:/boss@/", 0, ""},
        {0},
    };

    check("", cases);
}

static void test_other_fields_match(void)
{
    const Case cases[] = {
        {"to:cy@example.net", 1, "cy@example.net"},
        {"to:bo", 1, "bo@example.net"},
        {"2x:to:example.net", 2, "bo@example.net|cy@example.net"},
        {"to:ana", 0, ""},
        {"list:dev", 1, "dev.lists.example.net"},
        {"list:dev@lists.example.net", 1, "dev.lists.example.net"},
        {"list:users.lists.example.net", 0, ""},
        {"https://example.com/cart", 1, "shop.example.com"},
        {"url:example.org", 0, ""},
        {"url:bücher.example", 1, "xn--bcher-kva.example"},
        {"attachment:pdf", 1, "Annual_Report.PDF"},
        {"attachment:.pdf", 1, "Annual_Report.PDF"},
        {"attachment:annual reports", 1, "Annual_Report.PDF"},
        {"attachment:.report", 0, ""},
        {"attachment:application", 0, ""},
        {"attachment:image", 1, "image/png"},
        {"attachment:png", 1, "image/png"},
        {"attachment:image/*", 1, "image/png"},
        {"attachment:image/gif", 0, ""},
        {"image:cats", 1, "tom.png"},
        {"image:dogs", 0, ""},
        {0},
    };

    check("", cases);
}

static void test_people_must_be_exactly_those(void)
{
    const Case cases[] = {
        {"people:cy@example.net,ana.lopez@mail.example.org,bo@example.net", 1,
         "ana.lopez@mail.example.org|bo@example.net|cy@example.net"},
        {"people:cy@example.net,bo@example.net", 0, ""},
        {"people:cy@example.net,di@example.net,bo@example.net", 0, ""},
        {"people:cy@example.net,ana.lopez@mail.example.org,di@example.net", 0, ""},
        {0},
    };

    check("", cases);
}

static void test_a_bare_address_matches_wherever_it_stands_whole(void)
{
    const Case cases[] = {
        {"di@example.com", 1, "Di@example.com"},
        {"bo@example.net", 1, "bo@example.net"},
        {"ed@example.com", 0, ""},
        {"fy@example.com", 0, ""},
        {"gus@example.com", 0, ""},
        {"example.com", 3, "shop.example.com|example.com|example.com"},
        {0},
    };

    check("Ask Di@example.com. Not jo.ed@example.com, fy@example.com.au, gus example com.", cases);
}

static void test_parts_count_combine_and_negate(void)
{
    const Case cases[] = {
        {"3x:debt", 3, "debt|debts|debt"},
        {"4x:debt", 0, ""},
        {"not:4x:debt", 1, ""},
        {"not:debt", 0, ""},
        {"not:sale", 1, ""},
        {"debt + offer", 1, "debt|debts|debt|offer"},
        {"debt + sale", 0, ""},
        {"=debt + not:sale", 2, "debt|debt"},
        {0},
    };

    check("debt, debts and debt: an offer", cases);
}

static void test_a_group_matches_when_any_member_does(void)
{
    const Case cases[] = {
        {"group:job words", 2, "Jobs|offer"},
        {"subject:group:job words", 1, "Jobs"},
        {"3x:group:job words", 0, ""},
        {"not:group:job words", 0, ""},
        {"to:group:team", 1, "bo@example.net"},
        {"from:group:team", 1, "Ana López Roberts (boss@example.com)"},
        {"group:empty", 0, ""},
        {0},
    };

    check("an offer", cases);
}

static void test_patterns_match(void)
{
    const Case cases[] = {
        {"/inv-\\d+/", 2, "INV-123|inv-45"},
        {"/(?-i)inv-\\d+/", 1, "inv-45"},
        {"/^inv/", 2, "INV|inv"},
        {"/cafe\u0301\\b/", 1, "CAFÉ"},
        {"subject:/inv/", 0, ""},
        {0},
    };

    check("INV-123 and\ninv-45, CAFÉ", cases);
}

static char *repeated(const char *piece, const char *end)
{
    GString *text = g_string_new(NULL);

    while (text->len + strlen(piece) + strlen(end) <= WF_DIGEST_TEXT_MAX)
        g_string_append(text, piece);
    return g_string_free(g_string_append(text, end), FALSE);
}

static void test_ordinary_patterns_reach_the_end_of_a_long_text(void)
{
    g_autofree char *text =
        repeated("the order was sent to our depot today, as promised, and it should be with "
                 "you within the week; do tell us if the order is late or damaged.\n",
                 "di@example.com order 12345 shipped");

    const Case cases[] = {
        {"/[\\w.]+@[\\w.]+/", 1, "di@example.com"},
        {"/(invoice|order|receipt) #?\\d{4,}/", 1, "order 12345"},
        {"/\\w+ \\d+ \\w+/", 1, "order 12345 shipped"},
        {"not:/order.*refund/", 1, ""},
        {"not:/.*refund.*/", 1, ""},
        {0},
    };

    check(text, cases);
}

static void test_a_costly_pattern_gives_up_and_matches_neither_way(void)
{
    g_autofree char *text = repeated("a", "!bc");
    clock_t start = clock();

    const Case cases[] = {
        {"not:/(*LIMIT_MATCH=4000000000)(a|aa)+b/", 0, ""},
        {"not:/(?=.*c)a\\d/", 0, ""},
        {"/^a|(?=.*c)a\\d/", 1, "a"}, /* It was found before the search gave up. */
        {0},
    };

    check(text, cases);
    g_assert_cmpint((clock() - start) / CLOCKS_PER_SEC, <, 5);
}

static void test_a_pattern_that_backtracks_badly_still_gives_pcre2s_answer(void)
{
    g_autofree char *letters = repeated("a", "!bc");
    g_autofree char *prose =
        repeated("Some plain words. ", "\nOur order, your refund. Thanks\nBye");

    check(
        letters,
        (Case[]){{"/(a+)+b/", 0, ""}, {"not:/(a+)+b/", 1, ""}, {"not:/a*+[bc]x?\\d/", 1, ""}, {0}});
    check(prose, (Case[]){{"/\\w+.*thanks/", 1, "Our order, your refund. Thanks"},
                          {"not:/\\w+.*invoice/", 1, ""},
                          {"/(?=.*refund)(?=.*order)/", 1, "Our order, your refund. Thanks"},
                          {"not:/(?=.*refund)(?=.*plain)/", 1, ""},
                          {"/(?<=bye)$/", 1, "Bye"},
                          {0}});
    /* The same questions about the whole text, and with an option in front. */
    check(prose, (Case[]){{"not:/(?s)(?=.*plain)(?=.*invoice)/", 1, ""},
                          {"not:/(?=[\\s\\S]*plain)(?=[\\s\\S]*invoice)/", 1, ""},
                          {"not:/(?-i)(?=.*plain)(?=.*Thanks)/", 1, ""},
                          {"/(?is)(?=.*plain)(?=.*bye).+/", 1, prose},
                          {0}});
}

static void test_an_at_sign_belongs_to_the_name_after_it(void)
{
    check("Mia wrote to bo@mia.example.", (Case[]){{"@mia", 0, ""}, {0}});
    check("Over to you, @Mia.", (Case[]){{"@mia", 1, "@Mia"}, {"mia", 1, "Mia"}, {0}});
}

static void test_words_take_the_endings_of_the_messages_own_language(void)
{
    check("Wir haben die Rechnungen und das Angebot für dich.",
          (Case[]){{"rechnung", 1, "Rechnungen"}, {"angebote", 1, "Angebot"}, {0}});
    check("We have the Rechnungen and the offers for you.",
          (Case[]){{"rechnung", 0, ""}, {"offer", 1, "offers"}, {0}});
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/term-match/a-pattern-that-backtracks-badly-still-gives-pcre2s-answer",
                    test_a_pattern_that_backtracks_badly_still_gives_pcre2s_answer);
    g_test_add_func("/term-match/an-at-sign-belongs-to-the-name-after-it",
                    test_an_at_sign_belongs_to_the_name_after_it);
    g_test_add_func("/term-match/words-take-the-endings-of-the-messages-own-language",
                    test_words_take_the_endings_of_the_messages_own_language);
    g_test_add_func("/term-match/words-match-by-stem-or-exactly",
                    test_words_match_by_stem_or_exactly);
    g_test_add_func("/term-match/phrases-cross-lines-but-not-fields",
                    test_phrases_cross_lines_but_not_fields);
    g_test_add_func("/term-match/unspaced-scripts-match-anywhere",
                    test_unspaced_scripts_match_anywhere);
    g_test_add_func("/term-match/senders-match-by-address-domain-or-name",
                    test_senders_match_by_address_domain_or_name);
    g_test_add_func("/term-match/other-fields-match", test_other_fields_match);
    g_test_add_func("/term-match/people-must-be-exactly-those", test_people_must_be_exactly_those);
    g_test_add_func("/term-match/a-bare-address-matches-wherever-it-stands-whole",
                    test_a_bare_address_matches_wherever_it_stands_whole);
    g_test_add_func("/term-match/parts-count-combine-and-negate",
                    test_parts_count_combine_and_negate);
    g_test_add_func("/term-match/a-group-matches-when-any-member-does",
                    test_a_group_matches_when_any_member_does);
    g_test_add_func("/term-match/patterns-match", test_patterns_match);
    g_test_add_func("/term-match/ordinary-patterns-reach-the-end-of-a-long-text",
                    test_ordinary_patterns_reach_the_end_of_a_long_text);
    g_test_add_func("/term-match/a-costly-pattern-gives-up-and-matches-neither-way",
                    test_a_costly_pattern_gives_up_and_matches_neither_way);
    return g_test_run();
}
