/* What an import finds in its sources. Its steps, in order, are the files of this folder: survey,
 * read, folders, places (which asks labels), and import to tie them together. */
#pragma once

#include "learner/core/snapshot.h"
#include "learner/import.h"
#include "learner/source.h"

typedef struct {
    const WfSource *source;
    guint64 source_id; /* never 0 */
    const WfSourceFolder *found;
    GArray *messages; /* WfSourceMessage; NULL if it is not learned or cannot be listed */
    guint32 id;       /* once folders are matched; WF_NO_FOLDER if it is not learned */
    WfImportedFolder *report;
} WfSurveyFolder;

/* One stored copy of a message. */
typedef struct {
    WfSurveyFolder *folder;
    const WfSourceMessage *message;
    gboolean identified;
    WfId id;
} WfCopy;

typedef struct {
    GArray *source_ids; /* guint64 */
    GPtrArray *folders; /* WfSurveyFolder */
    GArray *copies;     /* WfCopy, of messages that are not deleted */
    WfImported *report;
} WfSurvey;

/* Lists the folders and their messages, but reads none. It borrows the array of WfSource. */
WfSurvey *wf_survey_new(const WfSettings *settings, const GPtrArray *sources);
void wf_survey_free(WfSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSurvey, wf_survey_free)

/* Whether what was found in that source earlier is this survey's to judge. */
gboolean wf_survey_covers(const WfSurvey *survey, guint64 source_id);

/* Covers also each earlier source whose mail is mostly in this survey: it is the same mailbox. */
void wf_survey_take_over(WfSurvey *survey, const GPtrArray *examples, GHashTable *copies);

/* Identifies each copy, reading and storing those not seen before. */
gboolean wf_survey_read(WfSurvey *survey, WfMailbox *mailbox, WfProgressFunc progress,
                        GError **error);

/* Reads every copy, known or not, into a snapshot that is only a trial. */
void wf_survey_read_all(WfSurvey *survey, WfSnapshot *snapshot);

/* Drops the record of copies that are no longer there. */
void wf_survey_prune_copies(const WfSurvey *survey, WfTxn *txn);

/* A new table from a message's id to a GPtrArray of its WfCopy. */
GHashTable *wf_survey_by_message(const WfSurvey *survey);

/* Gives each folder its id, having noticed which were renamed or deleted. `examples` is all of
 * them and `copies` is from wf_survey_by_message(). */
gboolean wf_survey_match_folders(WfSurvey *survey, WfSnapshot *snapshot, const GPtrArray *examples,
                                 GHashTable *copies, GError **error);

/* Records where each example lies now, and labels it accordingly. */
void wf_survey_update_places(WfSurvey *survey, WfSnapshot *snapshot, const GPtrArray *examples,
                             GHashTable *copies);
