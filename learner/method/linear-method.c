/* linear.h as a method. */
#include "learner/method/model.h"
#include "learner/text/key-index.h"

static void score(G_GNUC_UNUSED const WfModel *model, WfPrediction *prediction)
{
    wf_linear_score(prediction->vector, prediction->scores, prediction->limit);
}

static double share(G_GNUC_UNUSED const WfModel *model, const WfPrediction *prediction,
                    guint feature, guint32 folder)
{
    return wf_linear_share(prediction->vector, feature, folder);
}

typedef struct {
    const WfVector *vector;
    WfKeyIndex numbers; /* of its features, from 1 */
} Message;

/* A lesson gave its folder its own vector times its step. */
static double contribution(const WfLesson *lesson, const void *data)
{
    const Message *message = data;
    double product = 0;
    for (guint i = 0; i < lesson->count; i++) {
        guint32 number = wf_key_index_get(&message->numbers, lesson->keys[i]);
        if (number)
            product += message->vector->values[number - 1] * lesson->values[i];
    }
    return product / WF_UNIT * lesson->head.steps[0].size / WF_UNIT;
}

static WfLesson *most_influential(const WfModel *model, const WfPrediction *prediction,
                                  guint32 folder, double *fall)
{
    Message message = {.vector = prediction->vector};
    guint count = prediction->vector->features->len;
    wf_key_index_init(&message.numbers, count);
    for (guint i = 0; i < count; i++)
        wf_key_index_add(&message.numbers, prediction->vector->rows[i]->key, i + 1);
    WfLesson *lesson = wf_lessons_best(model->txn, folder, contribution, &message, fall);
    wf_key_index_clear(&message.numbers);
    return lesson;
}

static void plan(WfLesson *lesson, const WfPrediction *prediction, double weight)
{
    wf_linear_plan(lesson, prediction->scores, prediction->limit, weight);
}

static void apply(WfModel *model, const WfLesson *lesson, int sign)
{
    wf_linear_apply(lesson, sign, model->weights, model->txn);
}

const WfMethod wf_method_linear = {
    .name = "linear",
    .summary = "weighs words and people, and learns most from its mistakes",
    .unit = 1,
    .confidence_weights = wf_linear_confidence_weights,
    .score = score,
    .share = share,
    .most_influential = most_influential,
    .plan = plan,
    .apply = apply,
};
