/* Changing a mailbox's image concepts. Each call is one action that `undo` can reverse. Given a
 * WfShift it changes nothing and fills that in, and the mailbox need only be open for reading. */
#pragma once

#include "learner/concept/concept.h"
#include "learner/ops/concepts/shift.h"

typedef struct {
    /* For each WfSide, a list of pictures or NULL; WF_SIDE_UNKNOWN takes examples back. An entry is
     * numbers from the concept's last contact sheet ("3", "1,4,7-9"), a picture's id, or a path.
     * Pictures that the pool lacks are added to it. */
    char **pictures[WF_SIDE_UNKNOWN + 1];
    const char *scorer;     /* NULL leaves it as it is, */
    const char *strictness; /* and so here */
} WfConceptChange;

typedef struct {
    WfPoolReport pool;
    guint changed; /* examples that are new, changed sides or were taken back */
} WfTaught;

/* Makes the concept if it is new, which takes an example. The caller clears `taught->pool`. */
gboolean wf_concept_teach(WfMailbox *mailbox, const char *name, const WfConceptChange *change,
                          WfTaught *taught, WfShift *shift, GError **error);

/* Drops all that was taught after `step`. */
gboolean wf_concept_go_back(WfMailbox *mailbox, const char *name, guint step, WfShift *shift,
                            GError **error);

/* Its pictures stay in the pool. */
gboolean wf_concept_delete(WfMailbox *mailbox, const char *name, WfShift *shift, GError **error);
