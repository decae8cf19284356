#include "learner/core/rewind.h"

/* Only so many of the newest messages are wound back, or an old one would take seconds to judge. */
#define REWOUND_MOST 1000U

void wf_rewind(WfSnapshot *snapshot, const GPtrArray *examples, guint index, guint *reached)
{
    while (*reached > index) {
        const WfExample *example = examples->pdata[--*reached];
        gboolean wanted = *reached == index || (examples->len - *reached <= REWOUND_MOST &&
                                                wf_example_needs_rewind(example));
        g_autoptr(WfLesson) lesson = wanted ? wf_lesson_get(snapshot->txn, &example->id) : NULL;
        if (lesson)
            wf_model_unlearn(snapshot->model, lesson);
    }
}

void wf_rewind_to(WfSnapshot *snapshot, const WfId *id)
{
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    guint reached = examples->len;
    for (guint i = 0; i < examples->len; i++)
        if (wf_id_equal(&((const WfExample *)examples->pdata[i])->id, id))
            wf_rewind(snapshot, examples, i, &reached);
}
