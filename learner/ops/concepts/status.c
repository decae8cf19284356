#include "learner/concept-status.h"

#include "learner/concept/train.h"
#include "learner/core/mailbox-private.h"
#include "learner/image/models.h"

/* Qualities closer than this are as good as each other. */
#define QUALITY_NOISE 0.01

void wf_concept_status_free(WfConceptStatus *status)
{
    g_free(status->name);
    g_array_unref(status->steps);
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
        .in_force = wf_txn_get(txn, WF_TABLE_CONCEPT_MODELS, wf_slice_text(teaching->name), NULL),
        .steps = g_array_new(FALSE, FALSE, sizeof(WfTeachingStep)),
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

/* `today` is the present examples' WfTag, and `judges` starts with their pictures. */
static WfTeachingStep judge(WfTxn *txn, const WfTeaching *teaching, guint number,
                            const GArray *today, const WfReference *judges)
{
    g_autoptr(GArray) then = wf_teaching_examples(teaching, number);
    g_autofree WfConcept *given = wf_models_gather(txn, teaching->scorer, then, today);
    g_autofree double *held_out = g_new0(double, then->len + 1);
    g_autofree WfConcept *model =
        wf_concept_train(given->references, given->count, given->scorer, held_out);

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

/* A step with examples of one side only is no concept to go back to. */
static double best_among(const GArray *steps, guint count, guint *latest)
{
    double best = -1;
    for (guint i = 0; i < count; i++) {
        const WfTeachingStep *step = &g_array_index(steps, WfTeachingStep, i);
        if (!step->yes || !step->no)
            continue;
        best = MAX(best, step->quality);
        if (step->quality >= best - QUALITY_NOISE)
            *latest = step->number;
    }
    return best;
}

static void conclude(WfConceptStatus *status)
{
    guint count = status->steps->len;
    guint unwanted;
    double earlier =
        best_among(status->steps, count - MIN(count, WF_STEPS_WITHOUT_GAIN), &unwanted);
    status->stalled =
        best_among(status->steps, count, &status->best_step) < earlier + QUALITY_NOISE;
}

WfConceptStatus *wf_concept_status(WfMailbox *mailbox, const char *name, guint steps,
                                   GError **error)
{
    g_autoptr(WfTxn) txn = wf_txn_begin(mailbox->store, WF_TXN_READ, error);
    g_autoptr(WfTeaching) teaching = txn ? wf_teaching_find(txn, name, error) : NULL;
    if (!teaching)
        return NULL;
    g_autoptr(WfConceptStatus) status = summarise(txn, teaching);
    if (status->yes && status->no && steps) {
        g_autoptr(GArray) today = wf_teaching_examples(teaching, G_MAXUINT);
        g_autofree WfConcept *judges = wf_models_gather(txn, teaching->scorer, today, today);
        for (guint n = MIN(steps, status->last_step); n-- > 0;) {
            WfTeachingStep step =
                judge(txn, teaching, status->last_step - n, today, judges->references);
            g_array_append_val(status->steps, step);
        }
        conclude(status);
    }
    return wf_txn_check(txn, error) ? g_steal_pointer(&status) : NULL;
}
