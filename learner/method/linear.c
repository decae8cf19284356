#include "learner/method/linear.h"

#include <math.h>

#define WEIGHT_UNIT ((double)WF_UNIT * WF_UNIT)

/* A step closes this share of the gap to a margin of 1. The full passive-aggressive step, 1/2,
 * would trust a single label too much. */
#define STEP_SHARE (1.0 / 3)

/* Keeps a feature that every example has from counting for nothing. */
#define RARITY_FLOOR 0.3

WfVector *wf_vector_new(const GArray *features, WfWeights *weights, WfTxn *txn, guint32 examples)
{
    WfVector *vector = g_new(WfVector, 1);
    *vector = (WfVector){features, g_new(WfRow *, features->len), g_new(double, features->len), 0};
    /* Rows and cells are scattered in memory. Fetching them ahead lets the waits overlap. */
    for (guint i = 0; i < features->len; i++) {
        vector->rows[i] = wf_weights_row(weights, txn, g_array_index(features, WfFeature, i).key);
        __builtin_prefetch(vector->rows[i]);
    }
    double squares = 0;
    for (guint i = 0; i < features->len; i++) {
        const WfFeature *feature = &g_array_index(features, WfFeature, i);
        const WfRow *row = vector->rows[i];
        __builtin_prefetch(row->cells);
        double value =
            feature->strength * log((examples + 2.0) / (row->examples + 1.0) + RARITY_FLOOR);
        vector->values[i] = value;
        squares += value * value;
        if (row->examples == 0)
            vector->unseen += value * value;
    }
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (guint i = 0; i < features->len; i++)
        vector->values[i] *= scale;
    vector->unseen = squares > 0 ? vector->unseen / squares : 1;
    return vector;
}

void wf_vector_free(WfVector *vector)
{
    if (!vector)
        return;
    g_free(vector->rows);
    g_free(vector->values);
    g_free(vector);
}

WfLesson *wf_lesson_of_vector(const WfVector *vector)
{
    WfLesson *lesson = wf_lesson_new(vector->features->len);
    for (guint i = 0; i < lesson->count; i++) {
        lesson->keys[i] = vector->rows[i]->key;
        lesson->values[i] = (guint16)lround(vector->values[i] * WF_UNIT);
    }
    return lesson;
}

void wf_linear_score(const WfVector *vector, double *scores, guint32 limit)
{
    for (guint i = 0; i < vector->features->len; i++) {
        const WfRow *row = vector->rows[i];
        double value = vector->values[i] / WEIGHT_UNIT;
        for (guint k = 0; k < row->count && row->cells[k].folder < limit; k++)
            scores[row->cells[k].folder] += value * row->cells[k].weight;
    }
}

double wf_linear_share(const WfVector *vector, guint feature, guint32 folder)
{
    return vector->values[feature] / WEIGHT_UNIT * wf_row_weight(vector->rows[feature], folder);
}

/* The best-scoring folder that is not among the first `taken` steps. */
static guint32 next_rival(const double *scores, guint32 limit, const WfStep *steps, guint taken)
{
    guint32 rival = WF_NO_FOLDER;
    double best = -INFINITY;
    for (guint32 folder = 0; folder < limit; folder++) {
        gboolean is_free = scores[folder] > best;
        for (guint i = 0; i < taken && is_free; i++)
            is_free = steps[i].folder != folder;
        if (is_free) {
            rival = folder;
            best = scores[folder];
        }
    }
    return rival;
}

void wf_linear_plan(WfLesson *lesson, const double *scores, guint32 limit, double weight)
{
    WfStep *steps = lesson->head.steps;
    guint32 right = lesson->head.folder;
    double score = isfinite(scores[right]) ? scores[right] : 0;
    steps[0] = (WfStep){right, 0};
    for (guint i = 1; i <= WF_RIVALS; i++) {
        guint32 rival = next_rival(scores, limit, steps, i);
        /* If the mailbox has no other folder, the rival is "no folder", whose score is 0. */
        if (rival == WF_NO_FOLDER && i > 1)
            break;
        double margin = score - (rival == WF_NO_FOLDER ? 0 : scores[rival]);
        double step = fmax(0, 1 - margin) * STEP_SHARE * weight;
        gint32 size = (gint32)lround(step * WF_UNIT);
        steps[0].size += size;
        score += step;
        if (rival != WF_NO_FOLDER)
            steps[i] = (WfStep){rival, -size};
    }
}

void wf_linear_apply(const WfLesson *lesson, int sign, WfWeights *weights, WfTxn *txn)
{
    const WfStep *steps = lesson->head.steps;
    for (guint i = 0; i < lesson->count; i++) {
        WfRow *row = wf_weights_row(weights, txn, lesson->keys[i]);
        wf_row_add_examples(row, sign);
        for (guint k = 0; k <= WF_RIVALS; k++)
            wf_row_add_weight(row, steps[k].folder,
                              (gint32)((gint64)sign * steps[k].size * lesson->values[i]));
    }
}
