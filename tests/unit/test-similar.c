#include "learner/similar.h"

static const char *const names[] = {"import",   "inspect",         "learn", "Entwürfe", "Receipts",
                                    "receipts", "Projects/Apollo", "to",    "Tax 2023", NULL};

static void test_finds_the_name_that_was_meant(void)
{
    static const char *const cases[][2] = {
        {"imprt", "import"},
        {"improt", "import"},
        {"imports", "import"},
        {"lern", "learn"},
        {"LEARN", "learn"},
        {"entwurfe", "Entwürfe"},
        {"Entwuerfe", "Entwürfe"},
        {"Entw\374rfe", "Entwürfe"},
        {"Reciepts", "Receipts"},
        {"receipts", "receipts"},
        {"projects.apolo", "Projects/Apollo"},
        {"inspert", "inspect"},
        {"TO", "to"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(wf_similar_name(cases[i][0], names), ==, cases[i][1]);
}

static void test_offers_nothing_far_fetched(void)
{
    static const char *const cases[] = {"", "re", "export2", "Travel", "Projects/Gemini"};

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(wf_similar_name(cases[i], names), ==, NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/similar/finds-the-name-that-was-meant", test_finds_the_name_that_was_meant);
    g_test_add_func("/similar/offers-nothing-far-fetched", test_offers_nothing_far_fetched);
    return g_test_run();
}
