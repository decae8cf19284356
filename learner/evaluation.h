/* A trial run, which shows how a mailbox's mail would have been sorted if each message had been
 * judged by a model of the messages before it. */
#pragma once

#include "learner/parallel.h"
#include "learner/trend.h"

typedef struct {
    guint messages;
    guint right;       /* of those, how many had the right best guess, sure or not */
    guint filed;       /* into any folder; in a folder's score, into that one from anywhere */
    guint filed_right; /* of those, how many the user has there */
} WfScore;

typedef struct {
    char *name;
    const char *held; /* why nothing is filed there, or NULL */
    WfScore score;
} WfFolderScore;

typedef struct {
    const char *method;
    gboolean in_use; /* by this mailbox */
    WfScore all;
    WfScore latest; /* the newest quarter, by when it had most to go on */
    WfDates dates, latest_dates;
    guint filed_from_inbox; /* counted as wrong, though the user may just not have sorted it */
    GArray *folders;        /* WfFolderScore: the inbox, then by name */
    GArray *confusions;     /* WfConfusion, commonest first */
} WfMethodScore;

typedef struct {
    GPtrArray *methods; /* WfMethodScore, the method in use first */

    /* Messages that are left out of the figures, because it is not known where they belong. */
    guint unsorted, filed_by_us;
    GPtrArray *skipped;  /* names of folders that are not learned */
    GPtrArray *problems; /* a line of text for each message that could not be read */

    gboolean personal; /* the user's options, keywords and rules took part */
} WfEvaluation;

/* Reads `paths` as wf_import() does, and tries `method`, or each method if that is NULL. It uses
 * the mailbox's options, keywords and rules, but nothing that the mailbox has learned. It stores
 * nothing. */
WfEvaluation *wf_evaluate(WfMailbox *mailbox, char **paths, const char *method,
                          WfProgressFunc progress, GError **error);
void wf_evaluation_free(WfEvaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfEvaluation, wf_evaluation_free)
