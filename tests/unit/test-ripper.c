#include "learner/method/ripper.h"

enum {
    FEATURES = 40,
    EXAMPLES = 900,
};

/* Features with a meaning; all the others are noise. */
enum {
    INVOICE = 3,
    JOB = 11,
    OFFER = 17,
    SALE = 29,
};

enum {
    BILLS = 7,
    CAREER = 5,
    OTHER = 6,
};

typedef struct {
    guint64 keys[EXAMPLES][FEATURES];
    WfRipperExample examples[EXAMPLES];
} Corpus;

static guint32 true_folder(const WfRipperExample *example)
{
    if (wf_ripper_example_has(example, JOB) && wf_ripper_example_has(example, OFFER) &&
        !wf_ripper_example_has(example, SALE))
        return CAREER;
    return wf_ripper_example_has(example, INVOICE) ? BILLS : OTHER;
}

/* The share `misfiled` of its examples lie in a folder picked at random. */
static Corpus *corpus_new(guint32 seed, double misfiled)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Corpus *corpus = g_new0(Corpus, 1);

    for (guint e = 0; e < EXAMPLES; e++) {
        WfRipperExample *example = &corpus->examples[e];

        example->keys = corpus->keys[e];
        for (guint key = 0; key < FEATURES; key++)
            if (g_rand_double(random) < 0.35)
                corpus->keys[e][example->count++] = key;
        example->folder = true_folder(example);
        if (g_rand_double(random) < misfiled)
            example->folder = g_rand_int_range(random, CAREER, BILLS + 1);
    }
    return corpus;
}

static WfRipperTask task_of(const Corpus *corpus)
{
    return (WfRipperTask){corpus->examples, EXAMPLES, NULL};
}

static char *describe(const GPtrArray *rules)
{
    GString *text = g_string_new(NULL);

    for (guint r = 0; r < rules->len; r++) {
        const WfRipperRule *rule = rules->pdata[r];

        g_string_append_printf(text, "%u:", rule->folder);
        for (guint key = 0; key < FEATURES; key++) {
            for (guint i = 0; i < rule->conditions->len; i++) {
                WfRipperCondition condition = g_array_index(rule->conditions, WfRipperCondition, i);

                if (condition.key == key)
                    g_string_append_printf(text, " %s%u", condition.absent ? "-" : "", key);
            }
        }
        g_string_append(text, "; ");
    }
    return g_string_free(text, FALSE);
}

static void test_finds_the_hidden_rules_rarest_folder_first(void)
{
    g_autofree Corpus *corpus = corpus_new(1, 0);
    g_autoptr(GPtrArray) rules = wf_ripper_learn(task_of(corpus));
    g_autofree char *text = describe(rules);

    g_assert_true(g_str_has_prefix(text, "5: 11 17 -29; 7: 3; 6:"));
}

static void test_misfiled_examples_add_no_rules(void)
{
    g_autofree Corpus *corpus = corpus_new(2, 0.1);
    g_autoptr(GPtrArray) rules = wf_ripper_learn_apart(task_of(corpus), CAREER);
    g_autofree char *text = describe(rules);

    g_assert_cmpstr(text, ==, "5: 11 17 -29; ");
}

static void test_a_record_counts_the_examples_that_the_rule_decides(void)
{
    g_autofree Corpus *corpus = corpus_new(4, 0.1);
    g_autoptr(GPtrArray) rules = wf_ripper_learn(task_of(corpus));

    g_assert_cmpuint(rules->len, >=, 3);
    for (guint r = 0; r < rules->len; r++) {
        const WfRipperRule *rule = rules->pdata[r];
        guint fired = 0;
        guint right = 0;

        for (guint e = 0; e < EXAMPLES; e++) {
            if (wf_ripper_first_met(rules, &corpus->examples[e]) == rule) {
                fired++;
                right += corpus->examples[e].folder == rule->folder;
            }
        }
        g_assert_cmpuint(rule->fired, ==, fired);
        g_assert_cmpuint(rule->right, ==, right);
    }
}

static void test_the_same_examples_give_the_same_rules(void)
{
    g_autofree Corpus *corpus = corpus_new(5, 0.4);
    g_autoptr(GPtrArray) first = wf_ripper_learn(task_of(corpus));
    g_autoptr(GPtrArray) second = wf_ripper_learn(task_of(corpus));
    g_autofree char *first_text = describe(first);
    g_autofree char *second_text = describe(second);

    g_assert_cmpuint(first->len, >, 0);
    g_assert_cmpstr(first_text, ==, second_text);
}

static void test_nothing_to_tell_apart_gives_no_rules(void)
{
    const guint64 keys[] = {1, 2};
    WfRipperExample examples[] = {{keys, 2, BILLS}, {keys, 2, BILLS}, {NULL, 0, BILLS}};

    for (guint count = 0; count <= G_N_ELEMENTS(examples); count++) {
        WfRipperTask task = {examples, count, NULL};
        g_autoptr(GPtrArray) rules = wf_ripper_learn(task);
        g_autoptr(GPtrArray) of_empty_folder = wf_ripper_learn_apart(task, OTHER);

        g_assert_cmpuint(rules->len + of_empty_folder->len, ==, 0);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ripper/finds-the-hidden-rules-rarest-folder-first",
                    test_finds_the_hidden_rules_rarest_folder_first);
    g_test_add_func("/ripper/misfiled-examples-add-no-rules", test_misfiled_examples_add_no_rules);
    g_test_add_func("/ripper/a-record-counts-the-examples-that-the-rule-decides",
                    test_a_record_counts_the_examples_that_the_rule_decides);
    g_test_add_func("/ripper/the-same-examples-give-the-same-rules",
                    test_the_same_examples_give_the_same_rules);
    g_test_add_func("/ripper/nothing-to-tell-apart-gives-no-rules",
                    test_nothing_to_tell_apart_gives_no_rules);
    return g_test_run();
}
