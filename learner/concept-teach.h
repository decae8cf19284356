/* Changing a mailbox's image concepts. Each call is one action that `undo` can reverse or, given a
 * WfPreview, a dry run. */
#pragma once

#include "learner/concept-types.h"
#include "learner/pool.h"

typedef struct {
    /* For each WfSide, a list of pictures or NULL; WF_SIDE_UNKNOWN takes examples back. An entry is
     * numbers from the concept's last contact sheet ("3", "1,4,7-9"), a picture's id, or a path.
     * Pictures that the pool lacks are added to it. */
    char **pictures[WF_SIDE_UNKNOWN + 1];
    const char *scorer;     /* NULL leaves it as it is */
    const char *strictness; /* NULL leaves it as it is */
} WfConceptChange;

/* Which of the pool's pictures would change sides. */
typedef struct {
    guint pool;
    guint matching;           /* with the change */
    GPtrArray *gained, *lost; /* WfPoolPicture; NULL until the preview is filled in */
} WfConceptPreview;

/* Starts as zeros. */
typedef struct {
    WfPoolReport pool;             /* on the files that were given as examples */
    guint changed;                 /* examples that are new, changed sides or were taken back */
    guint rules, keywords, groups; /* that named it, and were renamed or deleted with it */
    WfConceptPreview preview;      /* only from a dry run */
} WfConceptReport;

void wf_concept_report_clear(WfConceptReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfConceptReport, wf_concept_report_clear)

/* Makes the concept if it is new, which takes an example. */
gboolean wf_concept_teach(WfMailbox *mailbox, const char *name, const WfConceptChange *change,
                          WfConceptReport *report, WfPreview *preview, GError **error);

/* Drops all that was taught after `step`. */
gboolean wf_concept_go_back(WfMailbox *mailbox, const char *name, guint step,
                            WfConceptReport *report, WfPreview *preview, GError **error);

/* The rules, keywords and groups that name it follow. */
gboolean wf_concept_rename(WfMailbox *mailbox, const char *name, const char *new_name,
                           WfConceptReport *report, WfPreview *preview, GError **error);

/* The rules, keywords and members of groups that name it go with it, since they could never match
 * again, or would for another concept of that name. Its pictures stay in the pool. */
gboolean wf_concept_delete(WfMailbox *mailbox, const char *name, WfConceptReport *report,
                           WfPreview *preview, GError **error);
