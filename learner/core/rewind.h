/* Judging mail that has been learned. It would be no feat to place a message that the model has
 * been shown, so the model is first wound back to before it. The snapshot must never be committed.
 */
#pragma once

#include "learner/core/snapshot.h"

/* Whether the user has sorted it, and no verdict from its delivery tells what we made of it. */
static inline gboolean wf_example_needs_rewind(const WfExample *example)
{
    return !wf_example_has_verdict(example) && example->label.basis > WF_BASIS_FILED;
}

/* How far the model has been wound back. It starts as all zeros. */
typedef struct {
    guint passed;  /* examples, counted from the newest */
    guint rewound; /* those among them whose lessons were taken out */

    /* A lesson that is out only while its own message is judged, and what puts it back. */
    WfLesson *withheld;
    WfFilingHistories histories;
} WfRewind;

void wf_rewind_clear(WfRewind *rewind);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfRewind, wf_rewind_clear)

/* `examples` is from wf_examples_load(). Takes out the lesson of the one at `index`, and those of
 * such later ones as need rewinding. `rewind` carries over to the next call, which must be for an
 * older one. The model is then the same whichever calls came before, so that a list agrees with the
 * page of each message in it. */
void wf_rewind(WfSnapshot *snapshot, const GPtrArray *examples, guint index, WfRewind *rewind);

/* The same for one message alone. */
void wf_rewind_to(WfSnapshot *snapshot, const WfId *id);
