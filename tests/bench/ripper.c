/* ripper CORPUS            times RIPPER on a whole corpus
 * ripper CORPUS DIRECTORY  scores it on every third message, after learning the others, and writes
 *                          that same problem as train.arff and test.arff for Weka */
#include "learner/method/ripper.h"
#include "tests/bench/corpus.h"

#include <err.h>
#include <stdio.h>
#include <sysexits.h>
#include <time.h>

enum {
    TEST_ONE_IN = 3,
    MIN_SUPPORT = 5, /* rarer features are left out for both: JRip's time grows with their number */
};

static void example_clear(gpointer example)
{
    g_free((gpointer)((WfRipperExample *)example)->keys);
}

static GArray *examples_new(void)
{
    GArray *examples = g_array_new(FALSE, FALSE, sizeof(WfRipperExample));

    g_array_set_clear_func(examples, example_clear);
    return examples;
}

/* With only the features that are `known`, or with NULL all of them. */
static void add_example(GArray *examples, const BenchMessage *message, GHashTable *known)
{
    guint64 *keys = g_new(guint64, message->features->len + 1);
    WfRipperExample example = {keys, 0, message->folder};

    for (guint i = 0; i < message->features->len; i++) {
        guint64 key = g_array_index(message->features, WfFeature, i).key;

        if (!known || g_hash_table_contains(known, &key))
            keys[example.count++] = key;
    }
    g_array_append_val(examples, example);
}

static GPtrArray *learn(const GArray *examples)
{
    return wf_ripper_learn((WfRipperTask){(WfRipperExample *)examples->data, examples->len, NULL});
}

static void time_training(const BenchCorpus *corpus)
{
    g_autoptr(GArray) examples = examples_new();

    for (guint i = 0; i < corpus->messages->len; i++)
        add_example(examples, corpus->messages->pdata[i], NULL);

    clock_t start = clock();
    g_autoptr(GPtrArray) rules = learn(examples);

    printf("%u rules from %u messages in %u folders, in %.2f s of processor time\n", rules->len,
           examples->len, corpus->folders->len, (double)(clock() - start) / CLOCKS_PER_SEC);
}

static gboolean is_for_testing(guint place)
{
    return place % TEST_ONE_IN == TEST_ONE_IN - 1;
}

/* The keys that enough training messages have. They point into the corpus. */
static GHashTable *common_features(const BenchCorpus *corpus)
{
    g_autoptr(GHashTable) support = g_hash_table_new(g_int64_hash, g_int64_equal);
    GHashTable *common = g_hash_table_new(g_int64_hash, g_int64_equal);

    for (guint m = 0; m < corpus->messages->len; m++) {
        const BenchMessage *message = corpus->messages->pdata[m];

        for (guint i = 0; i < message->features->len && !is_for_testing(m); i++) {
            guint64 *key = &g_array_index(message->features, WfFeature, i).key;
            guint count = GPOINTER_TO_UINT(g_hash_table_lookup(support, key)) + 1;

            g_hash_table_insert(support, key, GUINT_TO_POINTER(count));
            if (count == MIN_SUPPORT)
                g_hash_table_add(common, key);
        }
    }
    return common;
}

static void write_arff(const char *directory, const char *name, const GArray *examples,
                       GHashTable *features, guint folders)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    g_autoptr(GString) text = g_string_new("@relation mail\n");
    guint count = 0;
    g_autofree const guint64 **keys =
        (const guint64 **)g_hash_table_get_keys_as_array(features, &count);
    GError *error = NULL;

    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "@attribute feature%u {0,1}\n", i);
    g_string_append(text, "@attribute folder {0");
    for (guint folder = 1; folder < folders; folder++)
        g_string_append_printf(text, ",%u", folder);
    g_string_append(text, "}\n@data\n");
    for (guint e = 0; e < examples->len; e++) {
        const WfRipperExample *example = &g_array_index(examples, WfRipperExample, e);

        for (guint i = 0; i < count; i++)
            g_string_append(text, wf_ripper_example_has(example, *keys[i]) ? "1," : "0,");
        g_string_append_printf(text, "%u\n", example->folder);
    }
    if (!g_file_set_contents(path, text->str, (gssize)text->len, &error))
        errx(EX_CANTCREAT, "%s", error->message);
}

static guint32 commonest_folder(const GArray *examples, guint folders)
{
    g_autofree guint *sizes = g_new0(guint, folders);
    guint32 commonest = 0;

    for (guint i = 0; i < examples->len; i++) {
        guint32 folder = g_array_index(examples, WfRipperExample, i).folder;

        if (++sizes[folder] > sizes[commonest])
            commonest = folder;
    }
    return commonest;
}

static void score_split(const BenchCorpus *corpus, const char *directory)
{
    g_autoptr(GHashTable) features = common_features(corpus);
    g_autoptr(GArray) train = examples_new();
    g_autoptr(GArray) test = examples_new();
    guint right = 0;

    for (guint i = 0; i < corpus->messages->len; i++)
        add_example(is_for_testing(i) ? test : train, corpus->messages->pdata[i], features);
    write_arff(directory, "train.arff", train, features, corpus->folders->len);
    write_arff(directory, "test.arff", test, features, corpus->folders->len);

    g_autoptr(GPtrArray) rules = learn(train);
    guint32 commonest = commonest_folder(train, corpus->folders->len);

    for (guint i = 0; i < test->len; i++) {
        const WfRipperExample *example = &g_array_index(test, WfRipperExample, i);
        const WfRipperRule *rule = wf_ripper_first_met(rules, example);

        right += (rule ? rule->folder : commonest) == example->folder;
    }
    printf("%.2f%% of %u messages right, by %u rules over %u features\n", 100.0 * right / test->len,
           test->len, rules->len, g_hash_table_size(features));
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        errx(EX_USAGE, "usage: ripper CORPUS [DIRECTORY]");

    g_autoptr(BenchCorpus) corpus = bench_corpus_load(argv[1], NULL);

    if (argc == 2)
        time_training(corpus);
    else
        score_split(corpus, argv[2]);
    return EX_OK;
}
