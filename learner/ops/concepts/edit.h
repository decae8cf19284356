/* A change to one concept, as an edit (core/edit.h). */
#pragma once

#include "learner/concept-teach.h"
#include "learner/core/edit.h"
#include "learner/image/records.h"

typedef struct WfConceptEdit WfConceptEdit;

/* The first member of a struct that has the change's own arguments. */
struct WfConceptEdit {
    WfEdit edit; /* `change` gives it its description */

    /* Changes the concept's records. Training follows by itself. */
    gboolean (*change)(WfConceptEdit *edit, WfSnapshot *snapshot, GError **error);

    char *name; /* as it is stored; set and freed by the runner */
    WfConceptReport *report;
    gboolean keeps_matches; /* no picture changes sides, so a dry run need not look for any */
    gboolean compares;      /* set by the runner */
};

/* As wf_edit_run(). A dry run also says in the report which pictures would change sides. */
gboolean wf_concept_edit_run(WfConceptEdit *edit, WfMailbox *mailbox, const char *typed_name,
                             WfPreview *preview, GError **error);

/* Brings the concepts' models, and with them the snapshot's verdicts, up to date after a change to
 * the concepts or the pool. */
gboolean wf_concept_edit_retrain(WfSnapshot *snapshot, GError **error);
