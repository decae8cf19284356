#include "learner/ops/concepts/trained.h"

#include "learner/concept/train.h"
#include "learner/image/models.h"

WfTrained wf_trained_new(WfTxn *txn, const WfTeaching *teaching)
{
    GArray *examples = wf_teaching_examples(teaching, G_MAXUINT);
    WfTrained trained = {teaching, examples, wf_models_get(txn, teaching->name),
                         wf_models_readiness(txn, teaching)};
    if (trained.model && trained.model->count < examples->len) {
        wf_txn_damaged(txn, "a concept");
        g_clear_pointer(&trained.model, g_free);
    }
    if (!trained.model) {
        g_autofree WfConcept *given =
            wf_models_gather(txn, teaching->scorer, examples, examples, WF_POOL_SAMPLE);
        trained.model = wf_concept_train(given->references, given->count, given->scorer, NULL);
    }
    return trained;
}

void wf_trained_clear(WfTrained *trained)
{
    g_array_unref(trained->examples);
    g_free(trained->model);
}
