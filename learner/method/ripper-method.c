/* RIPPER's rules as a method. The first rule that a message meets gives its folder a score, which
 * is the chance that the rule is right (its promise). The features that the rule asks for have
 * equal shares of that score. */
#include "learner/method/model.h"

#include <math.h>

/* If no rule fires, the commonest folder leads, but by less than any keyword or rule would give. */
#define DEFAULT_SCORE 1e-6

/* The rules are learned again once the number of changes since reaches this fraction of the
 * examples that they came from. A replay thus judges each example by rules that are recent but have
 * not seen it, which keeps the confidence honest. The price is that a replay learns rules from
 * about ten times as many examples as there are. */
#define OUTGROWN_ONE_IN 10

static void load(WfModel *model)
{
    model->rulebook = wf_rulebook_load(model->txn);
}

static void save(WfModel *model)
{
    wf_rulebook_save(model->rulebook, model->txn);
}

static guint32 commonest_folder(const WfModel *model)
{
    guint32 commonest = 0;
    for (guint32 folder = 1; folder < model->folders->len; folder++)
        if (wf_model_folder(model, folder).examples > wf_model_folder(model, commonest).examples)
            commonest = folder;
    return commonest;
}

/* The rules of a folder that has lost all its examples no longer count. */
static gboolean is_in_play(const WfPrediction *prediction, guint32 folder)
{
    return folder < prediction->limit && isfinite(prediction->scores[folder]);
}

static void score(const WfModel *model, WfPrediction *prediction)
{
    g_auto(WfRipperExample) message = wf_ripper_example_of(prediction->vector);
    const GPtrArray *rules = model->rulebook->rules;
    prediction->rule = NULL;
    prediction->dissent = 0;
    for (guint i = 0; i < rules->len; i++) {
        const WfRipperRule *rule = g_ptr_array_index(rules, i);
        if (!is_in_play(prediction, rule->folder) || !wf_ripper_rule_is_met(rule, &message))
            continue;
        if (!prediction->rule)
            prediction->rule = rule;
        else if (rule->folder != prediction->rule->folder)
            prediction->dissent = fmax(prediction->dissent, wf_rule_promise(rule));
    }
    if (prediction->rule)
        prediction->scores[prediction->rule->folder] += wf_rule_promise(prediction->rule);
    if (is_in_play(prediction, commonest_folder(model)))
        prediction->scores[commonest_folder(model)] += DEFAULT_SCORE;
}

static const WfRipperRule *rule_for(const WfPrediction *prediction, guint32 folder)
{
    return prediction->rule && prediction->rule->folder == folder ? prediction->rule : NULL;
}

static guint count_present(const WfRipperRule *rule)
{
    guint count = 0;
    for (guint i = 0; i < rule->conditions->len; i++)
        count += !g_array_index(rule->conditions, WfRipperCondition, i).absent;
    return count;
}

static double share(G_GNUC_UNUSED const WfModel *model, const WfPrediction *prediction,
                    guint feature, guint32 folder)
{
    const WfRipperRule *rule = rule_for(prediction, folder);
    guint64 key = prediction->vector->rows[feature]->key;
    for (guint i = 0; rule && i < rule->conditions->len; i++)
        if (g_array_index(rule->conditions, WfRipperCondition, i).key == key &&
            prediction->vector->values[feature] > 0)
            return wf_rule_promise(rule) / count_present(rule);
    return 0;
}

static double base(const WfModel *model, G_GNUC_UNUSED const WfPrediction *prediction,
                   guint32 folder)
{
    return folder == commonest_folder(model) ? DEFAULT_SCORE : 0;
}

typedef struct {
    const WfRulebook *book;
    const WfPrediction *prediction;
} Judged;

/* For the lessons in the rule's record, what they have in common with the message. */
static double likeness(const WfLesson *lesson, const void *data)
{
    const Judged *judged = data;
    const WfVector *vector = judged->prediction->vector;
    WfRipperExample example = {lesson->keys, lesson->count, lesson->head.folder};
    if (wf_rulebook_rule_of(judged->book, lesson) != judged->prediction->rule)
        return 0;
    double shared = 0;
    for (guint i = 0; i < vector->features->len; i++)
        if (wf_ripper_example_has(&example, vector->rows[i]->key))
            shared += vector->values[i];
    return shared / sqrt(lesson->count + 1.0);
}

/* Every example that the rule got right adds the same to its promise, so take the most alike. */
static WfLesson *most_influential(const WfModel *model, const WfPrediction *prediction,
                                  guint32 folder, double *fall)
{
    const WfRipperRule *rule = rule_for(prediction, folder);
    Judged judged = {model->rulebook, prediction};
    *fall = 0;
    WfLesson *lesson = rule ? wf_lessons_best(model->txn, folder, likeness, &judged, fall) : NULL;
    if (lesson) {
        WfRipperRule without = {.fired = rule->fired - 1, .right = rule->right - 1};
        *fall = wf_rule_promise(rule) - wf_rule_promise(&without);
    }
    return lesson;
}

static gboolean weigh(G_GNUC_UNUSED const WfModel *model, const WfPrediction *prediction,
                      WfEvidence *evidence)
{
    const WfRipperRule *rule = rule_for(prediction, evidence->folder);
    /* The score is lower than the rule's promise if the user has weakened a word that the rule asks
     * for. */
    double promise = rule ? fmin(wf_rule_promise(rule), fmax(evidence->score, DEFAULT_SCORE)) : 0.5;
    evidence->score = log(promise / (1 - promise));
    evidence->margin = rule ? fmax(0, promise - prediction->dissent) : 0;
    return rule != NULL;
}

static void apply(WfModel *model, const WfLesson *lesson, int sign)
{
    for (guint i = 0; i < lesson->count; i++)
        wf_row_add_examples(wf_weights_row(model->weights, model->txn, lesson->keys[i]), sign);
    wf_rulebook_note(model->rulebook, lesson, sign);
}

/* A condition is spelled out from an example that has its feature. If no such example is left, the
 * rules must be learned again. */
static gboolean has_lost_a_feature(WfModel *model)
{
    const GPtrArray *rules = model->rulebook->rules;
    for (guint r = 0; r < rules->len; r++) {
        const GArray *conditions = ((WfRipperRule *)g_ptr_array_index(rules, r))->conditions;
        for (guint i = 0; i < conditions->len; i++) {
            guint64 key = g_array_index(conditions, WfRipperCondition, i).key;
            if (wf_weights_row(model->weights, model->txn, key)->examples == 0)
                return TRUE;
        }
    }
    return FALSE;
}

static void refresh(WfModel *model, WfRefresh when)
{
    WfRulebook *book = model->rulebook;
    guint32 allowed = when == WF_REFRESH_IF_CHANGED ? 0 : book->examples / OUTGROWN_ONE_IN;
    if (book->changes > allowed || has_lost_a_feature(model))
        wf_rulebook_learn(book, model->txn, wf_model_examples(model));
}

/* Fitted as wf_linear_confidence_weights are, then made a little more careful, since mail is often
 * judged by a model that is some days behind. */
static const double confidence_weights[WF_CONFIDENCE_INPUTS] = {
    [WF_INPUT_BIAS] = -1.3,
    [WF_INPUT_MARGIN] = 0.5,
    [WF_INPUT_SCORE] = 0.2,
    [WF_INPUT_UNSEEN] = -0.65,
    [WF_INPUT_NEW_DOMAIN] = -0.6,
    [WF_INPUT_FOLDER_SIZE] = -0.13,
    [WF_INPUT_FOLDER_SURPRISE] = 0.18,
    [WF_INPUT_FOLDER_RECORD] = 0.4,
    [WF_INPUT_MAILBOX_RECORD] = 0.1,
    [WF_INPUT_SENDER_AGREES] = 1.1,
    [WF_INPUT_SENDER_DISAGREES] = -0.9,
    [WF_INPUT_PEOPLE_AGREE] = 0.45,
    [WF_INPUT_PEOPLE_DISAGREE] = -0.5,
    [WF_INPUT_THREAD_AGREES] = 1.3,
    [WF_INPUT_THREAD_DISAGREES] = -1.9,
};

const WfMethod wf_method_ripper = {
    .name = "ripper",
    .summary = "learns short rules that you can read, and files only by them",
    .unit = 1,
    .confidence_weights = confidence_weights,
    .load = load,
    .save = save,
    .score = score,
    .share = share,
    .base = base,
    .most_influential = most_influential,
    .weigh = weigh,
    .apply = apply,
    .refresh = refresh,
};
