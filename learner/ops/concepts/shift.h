/* A dry run of a change to a concept: which of the pool's pictures would change sides in mail. */
#pragma once

#include "learner/ops/concepts/pool.h"

/* Starts as zeros. */
typedef struct {
    guint pool;
    guint matching;           /* with the change */
    GPtrArray *gained, *lost; /* WfPoolPicture */
} WfShift;

void wf_shift_clear(WfShift *shift);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfShift, wf_shift_clear)
