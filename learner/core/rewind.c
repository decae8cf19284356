#include "learner/core/rewind.h"

/* Only this many of the newest sorted messages are wound back, or an old one would take seconds to
 * judge. */
#define REWOUND_MOST 1000U

void wf_rewind_clear(WfRewind *rewind)
{
    g_clear_pointer(&rewind->withheld, wf_lesson_free);
    wf_filing_histories_clear(&rewind->histories);
}

void wf_rewind(WfSnapshot *snapshot, const GPtrArray *examples, guint index, WfRewind *rewind)
{
    if (rewind->withheld)
        wf_model_put_back(snapshot->model, rewind->withheld, &rewind->histories);
    wf_rewind_clear(rewind);
    while (examples->len - rewind->passed > index) {
        guint place = examples->len - ++rewind->passed;
        const WfExample *example = examples->pdata[place];
        gboolean stays_out = rewind->rewound < REWOUND_MOST && wf_example_needs_rewind(example);
        rewind->rewound += stays_out;
        g_autoptr(WfLesson) lesson =
            stays_out || place == index ? wf_lesson_get(snapshot->txn, &example->id) : NULL;
        if (!lesson)
            continue;
        if (!stays_out)
            wf_filing_histories_load(&rewind->histories, snapshot->txn, &lesson->head.filing_keys);
        wf_model_unlearn(snapshot->model, lesson);
        if (!stays_out)
            rewind->withheld = g_steal_pointer(&lesson);
    }
}

void wf_rewind_to(WfSnapshot *snapshot, const WfId *id)
{
    g_autoptr(GPtrArray) examples = wf_examples_load(snapshot->txn);
    g_auto(WfRewind) rewind = {0};
    for (guint i = 0; i < examples->len; i++)
        if (wf_id_equal(&((const WfExample *)examples->pdata[i])->id, id))
            wf_rewind(snapshot, examples, i, &rewind);
}
