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

static GArray *shown_features(const BenchModel *bench, const BenchMessage *message)
{
    GArray *shown = g_array_new(FALSE, FALSE, sizeof(WfFeature));

    for (guint i = 0; i < message->features->len; i++) {
        WfFeature feature = g_array_index(message->features, WfFeature, i);

        if (!is_in_view(bench->view, feature.key) || keys_contain(bench->struck, feature.key))
            continue;
        /* Bayes does not see single recipients, so they pass for senders. */
        if (bench->view == VIEW_ADDRESSES)
            feature.key = wf_feature_key(WF_FEATURE_SENDER, feature.key);
        g_array_append_val(shown, feature);
    }
    return shown;
}

static WfPrediction *consider(BenchModel *bench, const GArray *features)
{
    return wf_model_consider(bench->model, features, &(WfFilingKeys){0}, FALSE, bench->folders);
}

BenchModel *bench_model_new(const WfMethod *method, View view, guint32 folders, GArray *struck,
                            const GPtrArray *examples)
{
    BenchModel *bench = g_new(BenchModel, 1);

    *bench =
        (BenchModel){wf_model_load(wf_txn_begin(NULL, WF_TXN_READ, NULL)), view, folders, struck};
    wf_model_reset(bench->model, 0, "english", method);
    for (guint i = 0; i < examples->len; i++) {
        const BenchMessage *message = examples->pdata[i];

        bench_model_learn(bench, message, message->folder);
    }
    wf_model_refresh(bench->model, WF_REFRESH_IF_CHANGED);
    return bench;
}

void bench_model_free(BenchModel *bench)
{
    g_autoptr(WfTxn) txn G_GNUC_UNUSED = bench->model->txn;

    wf_model_free(bench->model);
    g_free(bench);
}

void bench_model_learn(BenchModel *bench, const BenchMessage *message, guint32 folder)
{
    g_autoptr(GArray) features = shown_features(bench, message);
    g_autoptr(WfPrediction) prediction = consider(bench, features);
    WfExample example = {.id = message->digest->id,
                         .label = {folder, WF_BASIS_TAUGHT, 0, WF_NO_FOLDER}};

    wf_model_learn(bench->model, &example, prediction);
}

guint32 bench_model_judge(BenchModel *bench, const BenchMessage *message, double *scores)
{
    g_autoptr(GArray) features = shown_features(bench, message);
    g_autoptr(WfPrediction) prediction = consider(bench, features);

    for (guint i = 0; i < features->len; i++) {
        g_autoptr(GArray) corrections =
            wf_bayes_corrections(bench->model->txn, g_array_index(features, WfFeature, i).key);

        for (guint k = 0; k < corrections->len; k++) {
            WfCorrection correction = g_array_index(corrections, WfCorrection, k);

            if (correction.folder < bench->folders)
                prediction->scores[correction.folder] += correction.change;
        }
    }
    wf_model_conclude(bench->model, prediction);
    memcpy(scores, prediction->scores, bench->folders * sizeof(double));
    return prediction->guess;
}

double bench_model_accuracy(BenchModel *bench, const GPtrArray *messages)
{
    g_autofree double *scores = g_new(double, bench->folders);
    guint right = 0;

    for (guint i = 0; i < messages->len; i++) {
        const BenchMessage *message = messages->pdata[i];

        right += bench_model_judge(bench, message, scores) == message->folder;
    }
    return 100.0 * right / messages->len;
}

GArray *bench_model_explain(BenchModel *bench, const BenchMessage *message, guint most)
{
    g_autoptr(GArray) features = shown_features(bench, message);
    g_autoptr(WfPrediction) prediction = consider(bench, features);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(guint64));

    while (keys->len < most) {
        guint64 best = 0;
        double best_share = 0;

        for (guint i = 0; i < features->len; i++) {
            guint64 key = g_array_index(features, WfFeature, i).key;
            double share = wf_model_share(bench->model, prediction, i, prediction->guess);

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
