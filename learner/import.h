/* Learning a mailbox from where its mail lies, and catching up with it later. */
#pragma once

#include "learner/mailbox.h"
#include "learner/parallel.h"
#include "learner/source.h"

/* What became of a message that was found in a folder. */
typedef enum {
    WF_OUTCOME_EXAMPLE,   /* it is an example of that folder */
    WF_OUTCOME_UNSORTED,  /* in the inbox, and unread */
    WF_OUTCOME_BACKLOG,   /* in the inbox and read, but the user may yet file it */
    WF_OUTCOME_NEGLECTED, /* in the inbox, but like a folder's mail */
    WF_OUTCOME_FILED,     /* by us */
    WF_OUTCOME_ACCEPTED,  /* by us, and then read and left, so it is a weak example */
    WF_OUTCOME_ELSEWHERE, /* it counts for another folder */
    WF_OUTCOME_COPY,      /* of another message in that folder */
    WF_OUTCOME_DELETED,   /* or a draft */
    WF_OUTCOME_FORGOTTEN,
    WF_OUTCOME_SUMMARY,    /* one that we wrote */
    WF_OUTCOME_DROPPED,    /* to keep the store within its bound */
    WF_OUTCOME_NOT_NEEDED, /* in an archive, and past its bound or sent by the user */
    WF_OUTCOME_UNREADABLE,
    WF_OUTCOMES,
} WfOutcome;

typedef struct {
    char *name;
    char *found_as;   /* for an inbox of another name, such as work/INBOX, that name; else NULL */
    char *was;        /* its name until it was renamed, or NULL */
    char *skipped;    /* why none of it was read, or NULL */
    const char *held; /* why nothing is filed there, or NULL */
    gboolean unreadable; /* it was skipped because it could not be listed */
    gboolean archive;    /* its mail is learned as needing no folder */
    guint messages;
    guint read; /* this time */
    guint outcomes[WF_OUTCOMES];
} WfImportedFolder;

typedef struct {
    GPtrArray *folders;  /* WfImportedFolder */
    GPtrArray *deleted;  /* names of folders that are gone since the last import */
    GPtrArray *problems; /* a line of text for each message that could not be read */
    guint moved;         /* messages that the user was found to have moved */
    guint pictures;      /* that were added to the pool of image concepts */
} WfImported;

/* Changes nothing unless every path is a mailbox. What it has read is stored as it goes, so one
 * that is interrupted goes on from there. `progress` may be NULL. */
WfImported *wf_import(WfMailbox *mailbox, char **paths, WfProgressFunc progress, GError **error);

/* The same for an array of WfSource that are open already, and for one such source. */
WfImported *wf_import_sources(WfMailbox *mailbox, const GPtrArray *sources, WfProgressFunc progress,
                              GError **error);
WfImported *wf_import_source(WfMailbox *mailbox, const WfSource *source, WfProgressFunc progress,
                             GError **error);

/* The same for a source that is all of the user's mail on this server. If their mail was imported
 * from another place before, this one takes that over. */
WfImported *wf_import_whole(WfMailbox *mailbox, const WfSource *source, WfProgressFunc progress,
                            GError **error);

/* A new list of the absolute paths that the last import read. It is empty if that was a whole one,
 * or if there was none. */
GStrv wf_import_last_paths(WfMailbox *mailbox);

/* Whether one of those is an IMAP account, in which nothing but `watch` files new mail. */
gboolean wf_import_last_was_imap(WfMailbox *mailbox);

void wf_imported_free(WfImported *imported);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfImported, wf_imported_free)
