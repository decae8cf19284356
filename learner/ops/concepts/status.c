#include "learner/concept-status.h"

#include "learner/concept/line.h"
#include "learner/concept/train.h"
#include "learner/core/mailbox-private.h"
#include "learner/image/models.h"

/* Two steps whose qualities differ by less than this count as equally good. */
#define QUALITY_NOISE 0.01

/* We advise the user to stop teaching once the forecast reaches this recall and this precision. The
 * forecast is not reliable with fewer than ENOUGH_YES and ENOUGH_NO examples. */
#define ENOUGH_RECALL 0.8
#define ENOUGH_PRECISION 0.9
#define ENOUGH_YES 5
#define ENOUGH_NO 5

void wf_concept_status_free(WfConceptStatus *status)
{
    g_free(status->name);
    g_clear_pointer(&status->steps, g_array_unref);
    g_free(status);
}

static WfConceptStatus *summarise(WfTxn *txn, const WfTeaching *teaching)
{
    g_autoptr(GArray) examples = wf_teaching_examples(teaching, G_MAXUINT);
    WfConceptStatus *status = g_new(WfConceptStatus, 1);
    *status = (WfConceptStatus){
        .name = g_strdup(teaching->name),
        .yes = wf_tags_count(examples, WF_SIDE_YES),
        .no = wf_tags_count(examples, WF_SIDE_NO),
        .last_step = wf_teaching_steps(teaching),
        .scorer = teaching->scorer,
        .strictness = teaching->strictness,
        .readiness = wf_models_readiness(txn, teaching),
    };
    return status;
}

GPtrArray *wf_concept_list(WfMailbox *mailbox, GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    if (!txn)
        return NULL;
    g_autoptr(GPtrArray) all =
        g_ptr_array_new_with_free_func((GDestroyNotify)wf_concept_status_free);
    g_auto(GStrv) names = wf_concept_names(txn);
    for (char **name = names; *name; name++) {
        g_autoptr(WfTeaching) teaching = wf_teaching_get(txn, *name);
        if (teaching)
            g_ptr_array_add(all, summarise(txn, teaching));
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&all) : NULL;
}

/* Trains the concept as it stood after step `number`, and tests it on the present examples. `today`
 * holds their WfTag, and `judges` their descriptors in the same order. A `forecast` needs a larger
 * sample of the pool, so the caller asks for one only for the last step. */
static WfTeachingStep judge(WfTxn *txn, const WfTeaching *teaching, guint number,
                            const GArray *today, const WfReference *judges, WfForecast *forecast)
{
    g_autoptr(GArray) then = wf_teaching_examples(teaching, number);
    g_autofree WfConcept *given = wf_models_gather(txn, teaching->scorer, then, today,
                                                   forecast ? WF_POOL_SAMPLE : WF_BACKGROUND);
    g_autofree double *held_out = g_new0(double, given->count + 1);
    g_autofree WfConcept *model =
        wf_concept_train(given->references, given->count, given->scorer, held_out);
    if (forecast)
        *forecast = wf_line_forecast(given->scorer, held_out, given->references, given->count,
                                     teaching->strictness / 100.0);

    WfTeachingStep step = {.number = number,
                           .yes = wf_tags_count(then, WF_SIDE_YES),
                           .no = wf_tags_count(then, WF_SIDE_NO)};
    g_autofree double *scores = g_new(double, today->len);
    for (guint i = 0; i < today->len; i++) {
        guint taught = wf_tags_find(then, &g_array_index(today, WfTag, i).picture);
        scores[i] =
            taught < then->len ? held_out[taught] : wf_concept_score(model, &judges[i].descriptor);
        step.right += wf_teaching_matches(teaching, scores[i]) == (judges[i].side == WF_SIDE_YES);
    }
    step.quality = wf_scores_quality(scores, judges, today->len);
    return step;
}

/* Returns the latest step that is as good as any. Steps at which one side had no examples are
 * passed over, because the concept could not match anything then. */
static guint best_step(const GArray *steps)
{
    double best = -1;
    guint latest = 0;
    for (guint i = 0; i < steps->len; i++) {
        const WfTeachingStep *step = &g_array_index(steps, WfTeachingStep, i);
        if (!step->yes || !step->no)
            continue;
        best = MAX(best, step->quality);
        if (step->quality >= best - QUALITY_NOISE)
            latest = step->number;
    }
    return latest;
}

/* If the concept both misses pictures and matches wrong ones, we first ask for help with the wrong
 * matches, because those move mail. */
static WfConceptAdvice advise(const WfConceptStatus *status, gboolean lacks_pool)
{
    const WfForecast *forecast = &status->forecast;
    if (status->readiness != WF_READY)
        return WF_ADVICE_NONE;
    if (lacks_pool)
        return WF_ADVICE_MORE_POOL;
    /* No mark can prevent a match with a picture that the pool lacks. */
    if (forecast->hits < ENOUGH_PRECISION * (forecast->hits + forecast->wrong - forecast->unseen))
        return WF_ADVICE_MORE_NO;
    if (forecast->hits < ENOUGH_RECALL * (forecast->hits + forecast->misses) ||
        status->yes < ENOUGH_YES)
        return WF_ADVICE_MORE_YES;
    return status->no < ENOUGH_NO ? WF_ADVICE_MORE_NO : WF_ADVICE_ENOUGH;
}

WfConceptStatus *wf_concept_status(WfMailbox *mailbox, const char *name, guint steps,
                                   GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_find(txn, name, error) : NULL;
    if (!teaching)
        return NULL;
    g_autoptr(WfConceptStatus) status = summarise(txn, teaching);
    if (steps)
        status->steps = g_array_new(FALSE, FALSE, sizeof(WfTeachingStep));
    if (status->yes && status->no && steps) {
        g_autoptr(GArray) today = wf_teaching_examples(teaching, G_MAXUINT);
        g_autofree WfConcept *judges =
            wf_models_gather(txn, teaching->scorer, today, today, WF_OTHERS_NEEDED);
        for (guint n = MIN(steps, status->last_step); n-- > 0;) {
            WfTeachingStep step = judge(txn, teaching, status->last_step - n, today,
                                        judges->references, n == 0 ? &status->forecast : NULL);
            g_array_append_val(status->steps, step);
        }
        status->best_step = best_step(status->steps);
        status->advice = advise(status, wf_line_lacks_pool(judges->references, judges->count));
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&status) : NULL;
}
