#include "tests/bench/participant.h"

#include "learner/method/bayes-method.h"

enum {
    WORDS_PROPOSED = 3
};

/* The share of proposed words that are just any word of the message. */
static const double MISTAKEN = 0.2;

/* A word is vague unless this share of the mail that has it lies in one folder. */
static const double TELLING = 0.6;

static WfBayesCount having(const Participant *participant, guint64 key, guint32 folder)
{
    WfModel *model = participant->knowledge->model;

    return wf_bayes_having(wf_weights_row(model->weights, model->txn, key), folder);
}

/* How well the word singles out the folder, by F0.5, which minds precision most. */
static double merit(const Participant *participant, guint64 key, guint32 folder)
{
    WfBayesCount count = having(participant, key, folder);
    double size = wf_model_folder(participant->knowledge->model, folder).examples;

    return count.inside / (0.25 * size + count.overall + 2);
}

GArray *participant_propose(const Participant *participant, const BenchMessage *message)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(guint64));
    GArray *proposed = g_array_new(FALSE, FALSE, sizeof(guint64));

    for (guint i = 0; i < message->features->len; i++) {
        guint64 key = g_array_index(message->features, WfFeature, i).key;

        if (wf_feature_kind(key) == WF_FEATURE_WORD)
            g_array_append_val(words, key);
    }
    while (proposed->len < WORDS_PROPOSED && words->len > 0) {
        const guint64 *keys = (const guint64 *)words->data;
        guint best = 0;

        for (guint i = 1; i < words->len; i++)
            if (merit(participant, keys[i], message->folder) >
                merit(participant, keys[best], message->folder))
                best = i;
        if (g_rand_double(participant->random) < MISTAKEN)
            best = g_rand_int_range(participant->random, 0, (gint32)words->len);
        g_array_append_vals(proposed, &keys[best], 1);
        g_array_remove_index(words, best);
    }
    return proposed;
}

void participant_strike(const Participant *participant, GArray *shown)
{
    for (guint i = shown->len; i-- > 0;) {
        gboolean telling = FALSE;

        for (guint32 folder = 0; folder < participant->knowledge->folders; folder++) {
            WfBayesCount count = having(participant, g_array_index(shown, guint64, i), folder);

            telling |= count.inside >= TELLING * count.overall;
        }
        if (telling)
            g_array_remove_index(shown, i);
    }
}
