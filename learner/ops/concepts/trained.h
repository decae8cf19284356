/* A trained concept, for showing and explaining. If the concept is in force, this is the same
 * stored model that judges mail. Otherwise there is no stored model, so one is trained in this
 * process. */
#pragma once

#include "learner/image/records.h"

typedef struct {
    const WfTeaching *teaching; /* borrowed */
    GArray *examples;           /* WfTag, in the order of the model's references */
    WfConcept *model;
    WfReadiness readiness;
} WfTrained;

WfTrained wf_trained_new(WfTxn *txn, const WfTeaching *teaching);
void wf_trained_clear(WfTrained *trained);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfTrained, wf_trained_clear)

/* Whether a picture with this score would match in mail. */
static inline gboolean wf_trained_matches(const WfTrained *trained, double score)
{
    return trained->readiness == WF_READY && wf_teaching_matches(trained->teaching, score);
}
