/* One piece of feedback, as a function on a snapshot, so that it can be either made or tried. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/preview.h"

typedef struct WfEdit WfEdit;

/* The first member of a struct that has the edit's own arguments and results. */
struct WfEdit {
    /* Makes the change, and is called once. It need not update the model, and it may fill in the
     * members below. */
    gboolean (*apply)(WfEdit *edit, WfSnapshot *snapshot, GError **error);

    char *description;   /* for `history`; freed by the runner. NULL: it cannot be undone. */
    const WfId *message; /* the one that it is about, or NULL */
};

/* Commits the edit or, given a preview, tries it on recent mail and drops it. */
gboolean wf_edit_run(WfEdit *edit, WfMailbox *mailbox, WfPreview *preview, GError **error);

/* A new description: the command, then the folder or name if there is one, then the first terms. */
char *wf_edit_describe(const char *command, const char *name, char **terms);
