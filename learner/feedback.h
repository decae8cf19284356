/* What a user tells whyfolder about messages and about filing. Each call is one atomic change. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"
#include "learner/parallel.h"
#include "learner/preview.h"

/* Teaching up to this many messages at once counts as correcting each of them, which can form
 * habits. Teaching more is a lesson in bulk, which cannot. */
#define WF_CORRECTIONS_MOST 10

typedef struct {
    char *folder; /* as it is stored */
    char *near;   /* an existing folder, if this one is new and nearly has its name */
    gboolean new_folder;
    guint learned;    /* messages that were new or unsorted, or only lay there */
    guint moved;      /* those that had been in another folder */
    guint unchanged;  /* those that the user had put there already */
    const char *held; /* why nothing is filed into the folder, or NULL */
} WfLearned;

void wf_learned_clear(WfLearned *learned);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfLearned, wf_learned_clear)

/* Records that the messages, an array of WfDigest, belong in `folder`. `origin` says where the
 * feedback came from, as in "the command line", and is shown by `status`. */
gboolean wf_learn(WfMailbox *mailbox, const char *folder, const GPtrArray *digests,
                  const char *origin, WfLearned *learned, WfPreview *preview, GError **error);

/* Drops all that is kept of these WfId, for good, and keeps `import` from learning them again.
 * `known` receives how many of them were kept. */
gboolean wf_forget(WfMailbox *mailbox, const GArray *ids, guint *known, WfPreview *preview,
                   GError **error);

/* Sets one of the mailbox's options, such as "filing" or "language". */
gboolean wf_set_option(WfMailbox *mailbox, const char *name, const char *value, WfPreview *preview,
                       GError **error);

/* Switches filing on or off for these folders alone. */
gboolean wf_set_folder_filing(WfMailbox *mailbox, char **folders, gboolean on, WfPreview *preview,
                              GError **error);

/* Makes the model again from the examples. `examples` receives how many it learned. */
gboolean wf_rebuild(WfMailbox *mailbox, WfProgressFunc progress, guint *examples, GError **error);
