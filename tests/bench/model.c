#include "tests/bench/model.h"

#include "learner/method/bayes-constraints.h"
#include "learner/method/bayes-method.h"

gboolean keys_contain(const GArray *keys, guint64 key)
{
    for (guint i = 0; keys && i < keys->len; i++)
        if (g_array_index(keys, guint64, i) == key)
            return TRUE;
    return FALSE;
}

static gboolean is_in_view(View view, guint64 key)
{
    WfFeatureKind kind = wf_feature_kind(key);

    if (view == VIEW_WORDS)
        return kind == WF_FEATURE_WORD;
    if (view == VIEW_ADDRESSES)
        return kind == WF_FEATURE_SENDER || kind == WF_FEATURE_RECIPIENT;
    return view == VIEW_ALL || wf_bayes_sees(key);
}

static GArray *shown_features(const Pupil *pupil, const BenchMessage *message)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(WfFeature));

    for (guint i = 0; i < message->features->len; i++) {
        WfFeature feature = g_array_index(message->features, WfFeature, i);

        if (!is_in_view(pupil->view, feature.key) || keys_contain(pupil->struck, feature.key))
            continue;
        /* Bayes does not see single recipients, so they pass for senders. */
        if (pupil->view == VIEW_ADDRESSES)
            feature.key = wf_feature_key(WF_FEATURE_SENDER, feature.key);
        g_array_append_val(shown, feature);
    }
    return shown;
}

static WfOpinion *consider(Pupil *pupil, const GArray *features)
{
    return wf_model_consider(pupil->model, features, &(WfTies){0}, FALSE, pupil->folders);
}

Pupil *pupil_new(const WfMethod *method, View view, guint32 folders, GArray *struck,
                 const GPtrArray *examples)
{
    Pupil *pupil = g_new(Pupil, 1);

    *pupil = (Pupil){wf_model_load(wf_txn_begin(NULL, WF_TXN_READ, NULL)), view, folders, struck};
    wf_model_reset(pupil->model, 0, "english", method);
    for (guint i = 0; i < examples->len; i++) {
        const BenchMessage *message = examples->pdata[i];

        pupil_learn(pupil, message, message->folder);
    }
    wf_model_refresh(pupil->model, WF_REFRESH_IF_CHANGED);
    return pupil;
}

void pupil_free(Pupil *pupil)
{
    g_autoptr(WfTxn) txn G_GNUC_UNUSED = pupil->model->txn;

    wf_model_free(pupil->model);
    g_free(pupil);
}

void pupil_learn(Pupil *pupil, const BenchMessage *message, guint32 folder)
{
    g_autoptr(GArray) features = shown_features(pupil, message);
    g_autoptr(WfOpinion) opinion = consider(pupil, features);
    WfExample example = {.id = message->digest->id,
                         .label = {folder, WF_BASIS_TAUGHT, 0, WF_NO_FOLDER}};

    wf_model_learn(pupil->model, &example, opinion);
}

guint32 pupil_judge(Pupil *pupil, const BenchMessage *message, double *scores)
{
    g_autoptr(GArray) features = shown_features(pupil, message);
    g_autoptr(WfOpinion) opinion = consider(pupil, features);

    for (guint i = 0; i < features->len; i++) {
        g_autoptr(GArray) corrections =
            wf_bayes_corrections(pupil->model->txn, g_array_index(features, WfFeature, i).key);

        for (guint k = 0; k < corrections->len; k++) {
            WfCorrection correction = g_array_index(corrections, WfCorrection, k);

            if (correction.folder < pupil->folders)
                opinion->scores[correction.folder] += correction.change;
        }
    }
    wf_model_conclude(pupil->model, opinion);
    memcpy(scores, opinion->scores, pupil->folders * sizeof(double));
    return opinion->guess;
}

double pupil_accuracy(Pupil *pupil, const GPtrArray *messages)
{
    g_autofree double *scores = g_new(double, pupil->folders);
    guint right = 0;

    for (guint i = 0; i < messages->len; i++) {
        const BenchMessage *message = messages->pdata[i];

        right += pupil_judge(pupil, message, scores) == message->folder;
    }
    return 100.0 * right / messages->len;
}

GArray *pupil_explain(Pupil *pupil, const BenchMessage *message, guint most)
{
    g_autoptr(GArray) features = shown_features(pupil, message);
    g_autoptr(WfOpinion) opinion = consider(pupil, features);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(guint64));

    while (keys->len < most) {
        guint64 best = 0;
        double best_share = 0;

        for (guint i = 0; i < features->len; i++) {
            guint64 key = g_array_index(features, WfFeature, i).key;
            double share = wf_model_share(pupil->model, opinion, i, opinion->guess);

            if (share > best_share && is_in_view(VIEW_WORDS, key) && !keys_contain(keys, key)) {
                best = key;
                best_share = share;
            }
        }
        if (best_share == 0)
            break;
        g_array_append_val(keys, best);
    }
    return keys;
}
