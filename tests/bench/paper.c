/* paper FARMER-D
 *
 * Repeats the experiments of Stumpf et al. (learner/method/bayes.h) with SIMULATED feedback. The
 * paper does not say which messages it took, so each figure is a mean over random draws. */
#include "learner/method/bayes-constraints.h"
#include "tests/bench/participant.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <sysexits.h>

enum {
    DRAWS = 40,
    FOLDS = 5,
    FOLDERS = 4,
    REVIEWED = 5, /* messages that a participant gives feedback on */
    WORDS_SHOWN = 5,

    CONSTRAINTS_TRAINING = 87,
    CONSTRAINTS_SCORED = 20,

    COTRAINING_FOLDERS = 2,
    COTRAINING_TRAINING = 50,
    COTRAINING_SCORED = 371,
    STANDARD_ROUNDS = 10,
    USER_TOP = 10,
};

static const double STANDARD_CONFIDENCE = 0.95;

static const char *const folder_names[] = {"personal", "enron_news", "resumes", "bankruptcy", NULL};
static const guint folder_sizes[FOLDERS] = {36, 36, 27, 23};

typedef struct {
    double sum, squares;
} Mean;

static void mean_add(Mean *mean, double value)
{
    mean->sum += value;
    mean->squares += value * value;
}

static void mean_print(const char *name, Mean mean)
{
    double value = mean.sum / DRAWS;
    double variance = fmax(0, mean.squares - mean.sum * value) / (DRAWS - 1);

    printf("  %-36s%5.1f +- %.1f\n", name, value, sqrt(variance / DRAWS));
}

static void shuffle(GPtrArray *messages, GRand *random)
{
    for (guint i = messages->len; i > 1; i--)
        g_ptr_array_add(messages,
                        g_ptr_array_remove_index(messages, g_rand_int_range(random, 0, (gint32)i)));
}

static GPtrArray *shuffled(const BenchCorpus *corpus, guint32 folders, GRand *random)
{
    GPtrArray *messages = g_ptr_array_new();

    for (guint i = 0; i < corpus->messages->len; i++) {
        BenchMessage *message = corpus->messages->pdata[i];

        if (message->folder < folders)
            g_ptr_array_add(messages, message);
    }
    shuffle(messages, random);
    return messages;
}

/* Moves the first `count` messages into a new array. */
static GPtrArray *take(GPtrArray *messages, guint count)
{
    GPtrArray *taken = g_ptr_array_new();

    if (messages->len < count)
        errx(EX_DATAERR, "the corpus has too few messages");
    while (taken->len < count)
        g_ptr_array_add(taken, g_ptr_array_remove_index(messages, 0));
    return taken;
}

/* Moves the study's 122 messages into a new array. */
static GPtrArray *take_study(GPtrArray *messages, GRand *random)
{
    GPtrArray *study = g_ptr_array_new();
    guint taken[FOLDERS] = {0};

    for (guint i = messages->len; i-- > 0;) {
        guint32 folder = ((BenchMessage *)messages->pdata[i])->folder;

        if (taken[folder] < folder_sizes[folder]) {
            taken[folder]++;
            g_ptr_array_add(study, g_ptr_array_remove_index(messages, i));
        }
    }
    shuffle(study, random);
    return study;
}

static double cross_validate(const GPtrArray *study, const WfMethod *method, View view)
{
    double right = 0;

    for (guint fold = 0; fold < FOLDS; fold++) {
        g_autoptr(GPtrArray) training = g_ptr_array_new();
        g_autoptr(GPtrArray) scored = g_ptr_array_new();
        guint seen[FOLDERS] = {0};

        for (guint i = 0; i < study->len; i++) {
            BenchMessage *message = study->pdata[i];

            g_ptr_array_add(seen[message->folder]++ % FOLDS == fold ? scored : training, message);
        }

        g_autoptr(BenchModel) bench = bench_model_new(method, view, FOLDERS, NULL, training);

        right += bench_model_accuracy(bench, scored) * scored->len;
    }
    return right / study->len;
}

/* Section 4.1. */
static void run_five_fold(const BenchCorpus *corpus)
{
    Mean means[3] = {0};

    for (guint draw = 0; draw < DRAWS; draw++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(draw);
        g_autoptr(GPtrArray) rest = shuffled(corpus, FOLDERS, random);
        g_autoptr(GPtrArray) study = take_study(rest, random);

        mean_add(&means[0], cross_validate(study, &wf_method_bayes, VIEW_PAPER));
        mean_add(&means[1], cross_validate(study, &wf_method_ripper, VIEW_PAPER));
        mean_add(&means[2], cross_validate(study, &wf_method_linear, VIEW_ALL));
    }
    puts("Five-fold accuracy on four folders");
    mean_print("bayes", means[0]);
    mean_print("ripper", means[1]);
    mean_print("linear, with its own features", means[2]);
}

static const double deltas[] = {0, 0.2, 0.4, 0.6};
static const double thetas[] = {0, 0.2, 0.4};

typedef struct {
    double plain;
    double gains[G_N_ELEMENTS(deltas)][G_N_ELEMENTS(thetas)];
} Grid;

static void constrain(BenchModel *bench, const GArray *words, guint32 folder, double delta,
                      double theta)
{
    g_autoptr(GArray) wishes = g_array_new(FALSE, FALSE, sizeof(WfWish));

    for (guint i = 0; i < words->len; i++) {
        WfWish wish = {g_array_index(words, guint64, i), folder, delta, TRUE, theta, 0};

        g_array_append_val(wishes, wish);
    }
    wf_bayes_constrain(bench->model, wishes, FOLDERS);
}

/* One round of "leave all but one out": feedback on `message`, and all the others scored. */
static void review(Grid *grid, const Participant *participant, GPtrArray *training, GPtrArray *pool,
                   BenchMessage *message)
{
    g_autoptr(GPtrArray) scored = g_ptr_array_copy(pool, NULL, NULL);
    g_autoptr(BenchModel) plain =
        bench_model_new(&wf_method_bayes, VIEW_PAPER, FOLDERS, NULL, training);
    g_autoptr(GArray) struck = bench_model_explain(plain, message, WORDS_SHOWN);
    g_autoptr(GArray) proposed = participant_propose(participant, message);

    g_ptr_array_remove(scored, message);
    participant_strike(participant, struck);

    g_autoptr(BenchModel) taught =
        bench_model_new(&wf_method_bayes, VIEW_PAPER, FOLDERS, struck, training);

    bench_model_learn(plain, message, message->folder);
    bench_model_learn(taught, message, message->folder);

    double baseline = bench_model_accuracy(plain, scored);

    grid->plain += baseline / REVIEWED;
    for (guint d = 0; d < G_N_ELEMENTS(deltas); d++) {
        for (guint t = 0; t < G_N_ELEMENTS(thetas); t++) {
            constrain(taught, proposed, message->folder, deltas[d], thetas[t]);
            grid->gains[d][t] += (bench_model_accuracy(taught, scored) - baseline) / REVIEWED;
        }
    }
}

/* Section 8.1. */
static void run_constraints(const BenchCorpus *corpus)
{
    Mean plain = {0};
    Mean gains[G_N_ELEMENTS(deltas)][G_N_ELEMENTS(thetas)] = {0};

    for (guint draw = 0; draw < DRAWS; draw++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(draw);
        g_autoptr(GPtrArray) known = shuffled(corpus, FOLDERS, random);
        g_autoptr(GPtrArray) study = take_study(known, random);
        g_autoptr(GPtrArray) pool = take(study, CONSTRAINTS_SCORED);
        g_autoptr(GPtrArray) training = take(study, CONSTRAINTS_TRAINING);

        g_ptr_array_extend(known, training, NULL, NULL);
        g_ptr_array_extend(known, study, NULL, NULL);

        g_autoptr(BenchModel) knowledge =
            bench_model_new(&wf_method_bayes, VIEW_WORDS, FOLDERS, NULL, known);
        Participant participant = {knowledge, random};
        Grid grid = {0};

        for (guint i = 0; i < REVIEWED; i++)
            review(&grid, &participant, training, pool, pool->pdata[i]);
        mean_add(&plain, grid.plain);
        for (guint d = 0; d < G_N_ELEMENTS(deltas); d++)
            for (guint t = 0; t < G_N_ELEMENTS(thetas); t++)
                mean_add(&gains[d][t], grid.gains[d][t]);
    }
    puts("Simulated feedback as constraints");
    mean_print("accuracy without", plain);
    for (guint d = 0; d < G_N_ELEMENTS(deltas); d++) {
        for (guint t = 0; t < G_N_ELEMENTS(thetas); t++) {
            g_autofree char *name =
                g_strdup_printf("gain at delta %.1f, theta %.1f", deltas[d], thetas[t]);

            mean_print(name, gains[d][t]);
        }
    }
}

/* Between two folders, a score is the log odds. */
static double posterior(double score)
{
    return 1 / (1 + exp(-score));
}

/* Figure A5. The paper does not say how the two views then decide: here their scores are added. */
static double cotrain_standard(const GPtrArray *training, GPtrArray *scored)
{
    g_autoptr(BenchModel) words =
        bench_model_new(&wf_method_bayes, VIEW_WORDS, COTRAINING_FOLDERS, NULL, training);
    g_autoptr(BenchModel) addresses =
        bench_model_new(&wf_method_bayes, VIEW_ADDRESSES, COTRAINING_FOLDERS, NULL, training);
    g_autofree gboolean *added = g_new0(gboolean, scored->len);
    g_autofree double *by_words = g_new(double, scored->len);
    g_autofree double *by_addresses = g_new(double, scored->len);
    guint right = 0;

    for (guint round = 0;; round++) {
        for (guint i = 0; i < scored->len; i++) {
            double scores[COTRAINING_FOLDERS];

            bench_model_judge(words, scored->pdata[i], scores);
            by_words[i] = scores[1];
            bench_model_judge(addresses, scored->pdata[i], scores);
            by_addresses[i] = scores[1];
        }
        if (round == STANDARD_ROUNDS)
            break;
        for (guint i = 0; i < scored->len; i++) {
            double surer =
                fabs(by_words[i]) > fabs(by_addresses[i]) ? by_words[i] : by_addresses[i];

            if (added[i] || posterior(fabs(surer)) <= STANDARD_CONFIDENCE)
                continue;
            added[i] = TRUE;
            bench_model_learn(words, scored->pdata[i], surer > 0);
            bench_model_learn(addresses, scored->pdata[i], surer > 0);
        }
    }
    for (guint i = 0; i < scored->len; i++)
        right += (by_words[i] + by_addresses[i] > 0) == ((BenchMessage *)scored->pdata[i])->folder;
    return 100.0 * right / scored->len;
}

typedef struct {
    const BenchMessage *message;
    guint32 folder;
    double score;
} Guess;

static int surest_first(gconstpointer a, gconstpointer b)
{
    double one = ((const Guess *)a)->score;
    double other = ((const Guess *)b)->score;

    return (one < other) - (one > other);
}

static Guess guess_by_words(BenchModel *bench, GArray *const *words, const BenchMessage *message)
{
    double scores[COTRAINING_FOLDERS];

    bench_model_judge(bench, message, scores);
    for (guint32 folder = 0; folder < COTRAINING_FOLDERS; folder++) {
        guint found = 0;

        for (guint i = 0; i < message->features->len; i++)
            found +=
                keys_contain(words[folder], g_array_index(message->features, WfFeature, i).key);
        scores[folder] = found * posterior(scores[folder]);
    }
    return (Guess){message, scores[1] > scores[0], fabs(scores[1] - scores[0])};
}

/* Figure A6: the ten surest of all, not of each folder. */
static double cotrain_user(BenchModel *bench, GArray *const *words, const GPtrArray *scored)
{
    g_autoptr(GArray) guesses = g_array_new(FALSE, FALSE, sizeof(Guess));

    for (guint i = 0; i < scored->len; i++) {
        Guess guess = guess_by_words(bench, words, scored->pdata[i]);

        if (guess.score > 0)
            g_array_append_val(guesses, guess);
    }
    g_array_sort(guesses, surest_first);
    for (guint i = 0; i < MIN(guesses->len, USER_TOP); i++)
        bench_model_learn(bench, g_array_index(guesses, Guess, i).message,
                          g_array_index(guesses, Guess, i).folder);
    return bench_model_accuracy(bench, scored);
}

/* Section 8.2. */
static void run_cotraining(const BenchCorpus *corpus)
{
    Mean means[3] = {0};

    for (guint draw = 0; draw < DRAWS; draw++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(draw);
        g_autoptr(GPtrArray) rest = shuffled(corpus, COTRAINING_FOLDERS, random);
        g_autoptr(GPtrArray) study = take_study(rest, random);
        g_autoptr(GPtrArray) scored = take(rest, COTRAINING_SCORED);
        g_autoptr(GPtrArray) known = g_ptr_array_copy(study, NULL, NULL);
        g_autoptr(GPtrArray) training = take(study, COTRAINING_TRAINING + REVIEWED);

        g_ptr_array_extend(known, rest, NULL, NULL);

        g_autoptr(BenchModel) knowledge =
            bench_model_new(&wf_method_bayes, VIEW_WORDS, COTRAINING_FOLDERS, NULL, known);
        g_autoptr(BenchModel) bench =
            bench_model_new(&wf_method_bayes, VIEW_PAPER, COTRAINING_FOLDERS, NULL, training);
        g_autoptr(GArray) first = g_array_new(FALSE, FALSE, sizeof(guint64));
        g_autoptr(GArray) second = g_array_new(FALSE, FALSE, sizeof(guint64));
        GArray *words[] = {first, second};

        for (guint i = 0; i < REVIEWED; i++) {
            const BenchMessage *message = training->pdata[i];
            g_autoptr(GArray) proposed =
                participant_propose(&(Participant){knowledge, random}, message);

            g_array_append_vals(words[message->folder], proposed->data, proposed->len);
        }
        mean_add(&means[0], bench_model_accuracy(bench, scored));
        mean_add(&means[1], cotrain_standard(training, scored));
        mean_add(&means[2], cotrain_user(bench, words, scored));
    }
    puts("Simulated feedback in co-training, personal against enron_news");
    mean_print("plain training", means[0]);
    mean_print("standard co-training", means[1]);
    mean_print("user co-training", means[2]);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EX_USAGE, "usage: paper FARMER-D");

    g_autoptr(BenchCorpus) corpus = bench_corpus_load(argv[1], folder_names);

    printf("Percent, as the mean of %d draws +- its standard error\n", DRAWS);
    run_five_fold(corpus);
    run_constraints(corpus);
    run_cotraining(corpus);
    return EX_OK;
}
