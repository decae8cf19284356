#include <string.h>

#include "learner/base/vocabulary.h"
#include "learner/error.h"
#include "learner/text/words.h"

static WfWord only_word(const char *language_name, const char *text)
{
    g_autoptr(WfLanguage) language = wf_language_new(language_name, NULL);
    g_autoptr(GArray) words = wf_words_split(language, text);

    g_test_message("%s: %s", language_name, text);
    g_assert_cmpuint(words->len, ==, 1);
    return g_array_index(words, WfWord, 0);
}

/* The words as the text spells them, with stop words in brackets. */
static char *spell(const char *language_name, const char *text)
{
    g_autoptr(WfLanguage) language = wf_language_new(language_name, NULL);
    g_autoptr(GArray) words = wf_words_split(language, text);
    GString *all = g_string_new(NULL);

    for (guint i = 0; i < words->len; i++) {
        const WfWord *word = &g_array_index(words, WfWord, i);

        g_string_append_printf(all, word->stop ? "[%.*s] " : "%.*s ", word->length,
                               text + word->offset);
    }
    return g_strchomp(g_string_free(all, FALSE));
}

static void test_splits_where_a_reader_would(void)
{
    static const char *const cases[][3] = {
        {"en", "", ""},
        {"en", " ... \n", ""},
        {"en", "Re: The W-2 form, 2024", "[Re] [The] [W] [2] form 2024"},
        {"en", "https://www.example.org/a_b", "[https] [www] example org [a] [b]"},
        {"en", "don't Don’t Don", "[don't] [Don’t] Don"},
        {"en", "Ana's 'book' O'Brien we'll", "Ana [s] book O'Brien [we] [ll]"},
        {"fr", "l'été qu’elle attend", "[l] été [qu] [elle] attend"},
        {"none", "сім'я", "сім'я"},
        {"en", "\u200bin\u00advoice\u200b paid", "in\u00advoice paid"},
        {"en", "one\u00a0two—three🙂four", "one two three four"},
        {"en", "die hat", "die hat"},
        {"de", "die hat the FÜR", "[die] [hat] the [FÜR]"},
        {"pl", "że faktura", "[że] faktura"},
        {"ru", "Это счёт", "[Это] счёт"},
        {"en", "QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVowMTIz",
         "[QUJDREVGR0hJSktMTU5PUFFSU1RVVldYWVowMTIz]"},
        {"en", "東京都、猫", "東京 京都 猫"},
        {"en", "新iPhoneケース", "新 iPhone ケー ース"},
        {"en", "สวัสดี", "สวั วัส สดี"},
        {"hi", "किताब पढ़ो", "किताब पढ़ो"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = spell(cases[i][0], cases[i][1]);

        g_assert_cmpstr(words, ==, cases[i][2]);
    }
}

static void test_spellings_of_one_word_share_a_form(void)
{
    static const char *const cases[][2] = {
        {"Invoice", "INVOICE"},
        {"résumé", "RE\u0301SUME\u0301"},
        {"Straße", "STRASSE"},
        {"office", "oﬃce"},
        {"sale", "ＳＡＬＥ"},
        {"sale", "𝐒𝐚𝐥𝐞"},
        {"sale", "sa\u200dl\u00ade"},
        {"O'Brien", "o’brien"},
        {"ΟΔΟΣ", "οδος"},
        {"ガス", "ｶﾞｽ"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmphex(only_word("en", cases[i][0]).form, ==, only_word("en", cases[i][1]).form);
}

static void test_endings_and_accents_change_the_form_but_not_the_stem(void)
{
    static const char *const cases[][3] = {
        {"en", "résumé", "resume"},
        {"en", "résumé", "resumes"},
        {"en", "meetings", "meeting"},
        {"de", "Rechnungen", "Rechnung"},
        {"de", "Häuser", "Haus"},
        {"fr", "envoyée", "envoyer"},
        {"fr", "réunions", "reunion"},
        {"es", "información", "informaciones"},
        {"es", "información", "informacion"},
        {"pt", "informação", "informações"},
        {"ru", "новый", "новая"},
        {"ru", "счёт", "счета"},
        {"fi", "kylässä", "kylä"},
        {"none", "Łódź", "lodz"},
        {"tr", "İzmir", "izmir"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        WfWord a = only_word(cases[i][0], cases[i][1]);
        WfWord b = only_word(cases[i][0], cases[i][2]);

        g_assert_cmphex(a.stem, ==, b.stem);
        g_assert_cmphex(a.form, !=, b.form);
    }
}

static void test_different_words_have_different_stems(void)
{
    g_assert_cmphex(only_word("none", "jobs").stem, !=, only_word("none", "job").stem);
    g_assert_cmphex(only_word("en", "ガス").stem, !=, only_word("en", "カス").stem);
    g_assert_cmphex(only_word("none", "мой").stem, !=, only_word("none", "мои").stem);
}

static void test_marks_quoted_lines(void)
{
    g_autoptr(WfLanguage) language = wf_language_new("en", NULL);
    g_autoptr(GArray) words = wf_words_split(language, "> old\nnew > new\n>> café\n\nnew");
    const guint8 quoted[] = {TRUE, FALSE, FALSE, TRUE, FALSE};

    g_assert_cmpuint(words->len, ==, sizeof quoted);
    for (guint i = 0; i < words->len; i++)
        g_assert_cmpuint(g_array_index(words, WfWord, i).quoted, ==, quoted[i]);
}

static void test_a_full_memory_changes_no_answer(void)
{
    g_autoptr(WfLanguage) language = wf_language_new("none", NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < 80000; i++)
        g_string_append_printf(text, "w%u ", i % 40000);

    g_autoptr(GArray) words = wf_words_split(language, text->str);
    g_assert_cmpuint(words->len, ==, 80000);
    for (guint i = 0; i < words->len; i++) {
        const WfWord *word = &g_array_index(words, WfWord, i);

        g_assert_cmphex(word->form, ==, wf_hash(0, text->str + word->offset, word->length));
        g_assert_cmphex(word->stem, ==, word->form);
    }
}

static void test_an_endless_word_is_one_stop_word(void)
{
    g_autoptr(GString) text = g_string_new("a");

    for (guint i = 0; i < 100000; i++)
        g_string_append(text, "\u0301\u0323");

    g_autoptr(WfLanguage) language = wf_language_new("en", NULL);
    g_autoptr(GArray) words = wf_words_split(language, text->str);
    g_assert_cmpuint(words->len, ==, 1);

    WfWord word = g_array_index(words, WfWord, 0);
    g_assert_true(word.stop);
    g_assert_true(g_utf8_validate_len(text->str, word.length, NULL));
}

static void test_languages_go_by_name_code_or_locale(void)
{
    static const char *const names[] = {"german", "German", "de", "deu", "de_AT.UTF-8"};
    g_autoptr(GError) error = NULL;

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(WfLanguage) language = wf_language_new(names[i], NULL);

        g_assert_cmpstr(wf_language_name(language), ==, "german");
    }
    g_assert_null(wf_language_new("", NULL));
    g_assert_null(wf_language_new("germna", &error));
    g_assert_error(error, WF_ERROR, WF_ERROR_USAGE);
    g_assert_nonnull(strstr(error->message, "did you mean \"german\"?"));
}

static void test_every_listed_stop_word_is_stopped(void)
{
    static const char *const names[] = {"en", "de", "fr", "es", "it", "pt", "nl",
                                        "sv", "da", "no", "fi", "pl", "ru"};

    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(GStrv) listed = wf_vocabulary_stop_words(wf_vocabulary_find(names[i], NULL));
        g_autofree char *text = g_strjoinv(" ", listed);
        g_autofree char *bracketed = g_strjoinv("] [", listed);
        g_autofree char *expected = g_strdup_printf("[%s]", bracketed);
        g_autofree char *words = spell(names[i], text);

        g_assert_cmpuint(g_strv_length(listed), >, 50);
        g_assert_cmpstr(words, ==, expected);
    }
}

/* Stores hold these values: a change here needs a new store format. */
static void test_hash_is_pinned(void)
{
    g_assert_cmphex(wf_hash(0, "", 0), ==, 0x48218226ff3cd4bfU);
    g_assert_cmphex(wf_hash(0, "invoice", 7), ==, 0x7b9e4a396a303c79U);
    g_assert_cmphex(wf_hash(1, "invoices", 8), ==, 0x96cf4efae7fbb31eU);
    g_assert_cmphex(wf_hash(7, "andré@lists.example.org", 24), ==, 0x967918b0651a03f4U);
}

static void test_each_input_bit_reaches_each_hash_bit(void)
{
    enum {
        TRIALS = 400,
        LENGTH = 11
    };

    for (guint in = 0; in < 8 * LENGTH; in++) {
        guint flips[64] = {0};

        for (guint trial = 0; trial < TRIALS; trial++) {
            guint8 bytes[LENGTH] = {0};
            guint64 change = wf_hash(trial, bytes, LENGTH);

            bytes[in / 8] = 1U << (in % 8);
            change ^= wf_hash(trial, bytes, LENGTH);
            for (guint out = 0; out < 64; out++)
                flips[out] += (change >> out) & 1;
        }
        for (guint out = 0; out < 64; out++)
            g_assert_cmpfloat_with_epsilon(flips[out], TRIALS / 2.0, TRIALS / 8.0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/words/splits-where-a-reader-would", test_splits_where_a_reader_would);
    g_test_add_func("/words/spellings-of-one-word-share-a-form",
                    test_spellings_of_one_word_share_a_form);
    g_test_add_func("/words/endings-and-accents-change-the-form-but-not-the-stem",
                    test_endings_and_accents_change_the_form_but_not_the_stem);
    g_test_add_func("/words/different-words-have-different-stems",
                    test_different_words_have_different_stems);
    g_test_add_func("/words/marks-quoted-lines", test_marks_quoted_lines);
    g_test_add_func("/words/a-full-memory-changes-no-answer", test_a_full_memory_changes_no_answer);
    g_test_add_func("/words/an-endless-word-is-one-stop-word",
                    test_an_endless_word_is_one_stop_word);
    g_test_add_func("/words/languages-go-by-name-code-or-locale",
                    test_languages_go_by_name_code_or_locale);
    g_test_add_func("/words/every-listed-stop-word-is-stopped",
                    test_every_listed_stop_word_is_stopped);
    g_test_add_func("/words/hash-is-pinned", test_hash_is_pinned);
    g_test_add_func("/words/each-input-bit-reaches-each-hash-bit",
                    test_each_input_bit_reaches_each_hash_bit);
    return g_test_run();
}
