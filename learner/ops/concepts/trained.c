#include "learner/ops/concepts/trained.h"

#include "learner/concept/train.h"
#include "learner/image/models.h"

WfTrained wf_trained_new(WfTxn *txn, const WfTeaching *teaching)
{
    GArray *examples = wf_teaching_examples(teaching, G_MAXUINT);
    g_autofree WfConcept *given = wf_models_gather(txn, teaching->scorer, examples, examples);
    return (WfTrained){teaching, examples,
                       wf_concept_train(given->references, given->count, given->scorer, NULL)};
}

void wf_trained_clear(WfTrained *trained)
{
    g_array_unref(trained->examples);
    g_free(trained->model);
}
