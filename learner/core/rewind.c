#include "learner/core/rewind.h"

/* Only this many of the newest sorted messages are wound back, or an old one would take seconds to
 * judge. A list of recent mail judges no more than that, so it agrees with each message's page. */
#define REWOUND_MOST 1000U

void wf_rewind(WfSnapshot *snapshot, const GPtrArray *examples, guint index, WfRewind *rewind)
{
    while (examples->len - rewind->passed > index) {
        guint place = examples->len - ++rewind->passed;
        const WfExample *example = examples->pdata[place];
        gboolean wanted =
            place == index || (rewind->rewound < REWOUND_MOST && wf_example_needs_rewind(example));
        rewind->rewound += wanted;
        g_autoptr(WfLesson) lesson = wanted ? wf_lesson_get(snapshot->txn, &example->id) : NULL;
        if (lesson)
            wf_model_unlearn(snapshot->model, lesson);
    }
}

void wf_rewind_to(WfSnapshot *snapshot, const WfId *id)
{
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    WfRewind rewind = {0};
    for (guint i = 0; i < examples->len; i++)
        if (wf_id_equal(&((const WfExample *)examples->pdata[i])->id, id))
            wf_rewind(snapshot, examples, i, &rewind);
}
