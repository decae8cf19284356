#include "learner/method/bayes-method.h"

#include <math.h>

gboolean wf_bayes_sees(guint64 key)
{
    WfFeatureKind kind = wf_feature_kind(key);
    return kind == WF_FEATURE_WORD || kind == WF_FEATURE_SENDER || kind == WF_FEATURE_PEOPLE;
}

guint wf_bayes_count_folders(const WfModel *model)
{
    guint count = 0;
    for (guint32 id = 0; id < model->folders->len; id++) {
        WfFolderState folder = wf_model_folder(model, id);
        count += folder.examples > 0 || folder.last_lesson > 0;
    }
    return MAX(count, 2);
}

WfBayesFolder wf_bayes_folder(const WfModel *model, guint32 folder, guint folders)
{
    return (WfBayesFolder){{wf_model_folder(model, folder).examples, model->state.examples},
                           folders};
}

WfBayesCount wf_bayes_having(const WfRow *row, guint32 folder)
{
    if (!wf_bayes_sees(row->key))
        return (WfBayesCount){0};
    return (WfBayesCount){(guint32)wf_row_weight(row, folder), row->examples};
}

static WfBayesFolder folder_of(const WfModel *model, guint32 folder)
{
    return wf_bayes_folder(model, folder, wf_bayes_count_folders(model));
}

static WfBayesCount having_at(const WfVector *vector, guint feature, guint32 folder)
{
    return vector->values[feature] > 0 ? wf_bayes_having(vector->rows[feature], folder)
                                       : (WfBayesCount){0};
}

static void score(const WfModel *model, WfPrediction *prediction)
{
    const WfVector *vector = prediction->vector;
    guint folders = wf_bayes_count_folders(model);
    for (guint32 id = 0; id < prediction->limit; id++) {
        if (!isfinite(prediction->scores[id]))
            continue;
        WfBayesFolder folder = wf_bayes_folder(model, id, folders);
        prediction->scores[id] += wf_bayes_prior(folder);
        for (guint i = 0; i < vector->features->len; i++)
            prediction->scores[id] += wf_bayes_weight(folder, having_at(vector, i, id));
    }
}

static double share(const WfModel *model, const WfPrediction *prediction, guint feature,
                    guint32 folder)
{
    return wf_bayes_weight(folder_of(model, folder),
                           having_at(prediction->vector, feature, folder));
}

static double base(const WfModel *model, G_GNUC_UNUSED const WfPrediction *prediction,
                   guint32 folder)
{
    return wf_bayes_prior(folder_of(model, folder));
}

/* How much more the score falls without this lesson than without one that shares no feature with
 * the message. It is above 0 for a lesson that does share one. */
static double further_fall(const WfLesson *lesson, const void *influence)
{
    return wf_bayes_influence_of(influence, lesson->keys, lesson->count, TRUE) -
           wf_bayes_influence_of(influence, NULL, 0, TRUE);
}

static WfLesson *most_influential(const WfModel *model, const WfPrediction *prediction,
                                  guint32 folder, double *fall)
{
    const WfVector *vector = prediction->vector;
    guint count = vector->features->len;
    g_autofree WfBayesFeature *features = g_new(WfBayesFeature, count);
    for (guint i = 0; i < count; i++)
        features[i] = (WfBayesFeature){vector->rows[i]->key, having_at(vector, i, folder)};
    g_autoptr(WfBayesInfluence) influence =
        wf_bayes_influence_new(folder_of(model, folder), features, count);
    WfLesson *lesson = wf_lessons_best(model->txn, folder, further_fall, influence, fall);
    if (lesson)
        *fall += wf_bayes_influence_of(influence, NULL, 0, TRUE);
    return lesson;
}

/* Words are not independent, so naive Bayes is surer of a long message than it has reason to be.
 * The score and the margin are therefore divided by the number of features. */
static gboolean weigh(G_GNUC_UNUSED const WfModel *model, const WfPrediction *prediction,
                      WfEvidence *evidence)
{
    double features = prediction->vector->features->len + 1.0;
    evidence->score = tanh(evidence->score / features);
    evidence->margin = log1p(evidence->margin / features);
    return TRUE;
}

static void apply(WfModel *model, const WfLesson *lesson, int sign)
{
    for (guint i = 0; i < lesson->count; i++) {
        WfRow *row = wf_weights_row(model->weights, model->txn, lesson->keys[i]);
        wf_row_add_examples(row, sign);
        if (wf_bayes_sees(row->key))
            wf_row_add_weight(row, lesson->head.folder, sign);
    }
}

/* Fitted as wf_linear_confidence_weights are, then made a little more careful, since mail is often
 * judged by a model that is some days behind. Bayes has a firm prediction even of mail that is like
 * nothing it has seen, so unseen words and a new domain count for more than the fit gave. */
static const double confidence_weights[WF_CONFIDENCE_INPUTS] = {
    [WF_INPUT_BIAS] = -1.1,
    [WF_INPUT_MARGIN] = 0.65,
    [WF_INPUT_SCORE] = 0.7,
    [WF_INPUT_UNSEEN] = -1.2,
    [WF_INPUT_NEW_DOMAIN] = -2,
    [WF_INPUT_FOLDER_SIZE] = -0.05,
    [WF_INPUT_FOLDER_SURPRISE] = 0.15,
    [WF_INPUT_FOLDER_RECORD] = 0.7,
    [WF_INPUT_SENDER_AGREES] = 1.4,
    [WF_INPUT_SENDER_DISAGREES] = -0.75,
    [WF_INPUT_PEOPLE_DISAGREE] = -0.3,
    [WF_INPUT_THREAD_AGREES] = 0.35,
    [WF_INPUT_THREAD_DISAGREES] = -1.4,
};

const WfMethod wf_method_bayes = {
    .name = "bayes",
    .summary = "counts how often each word and sender occurs in each folder",
    .unit = 50,
    .confidence_weights = confidence_weights,
    .score = score,
    .share = share,
    .base = base,
    .most_influential = most_influential,
    .weigh = weigh,
    .apply = apply,
};
