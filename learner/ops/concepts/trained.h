/* A concept trained afresh in this process: one with examples of one side has no stored model. */
#pragma once

#include "learner/image/records.h"

typedef struct {
    const WfTeaching *teaching; /* borrowed */
    GArray *examples;           /* WfTag, in the order of the model's references */
    WfConcept *model;
} WfTrained;

WfTrained wf_trained_new(WfTxn *txn, const WfTeaching *teaching);
void wf_trained_clear(WfTrained *trained);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfTrained, wf_trained_clear)
