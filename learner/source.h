/* A user's mail where it lies. Every kind of place, from a Maildir to a server, is listed, read and
 * changed through these calls; source/kind.h tells how to add a kind. They know nothing of the
 * store: to move mail so that the store keeps in step and `undo` works, use refile.h. */
#pragma once

#include "learner/digest.h"
#include "learner/folder-name.h"

typedef struct {
    char *name;        /* UTF-8 in NFC with "/" between levels; the inbox is "INBOX" */
    char *path;        /* its directory, its file or its name on the server */
    WfFolderRole role; /* from the server's special-use flags, else from the name */
    char *account;     /* where several lie side by side, the start of the name; else NULL */

    gboolean unsubscribed; /* the mailbox keeps subscriptions, and this folder has none */
    gboolean shared;       /* other users can read it */
    gboolean foreign;      /* outside the personal namespace: a link to someone else's, say */
    char *unread;          /* why we do not read it, as in "it is a zip archive"; else NULL */
    const char *read_only; /* why we do not change it, as in "it is an mbox file"; else NULL */

    void *kind_data; /* only the source's kind looks at this */
    GDestroyNotify free_kind_data;
} WfSourceFolder;

typedef struct {
    /* Equal keys mean the same stored copy, so one that is known need not be read again. It
     * outlasts a change of flags. In a Maildir and in Dovecot it mostly outlasts a move as well. */
    guint8 key[16];
    const WfSourceFolder *folder;
    char *path;       /* says to a person where it lies; nothing is parsed out of it */
    gint64 modified;  /* when it was stored, which a move does not change */
    gboolean seen;    /* the user has read it */
    gboolean flagged; /* for the user's attention */
    gboolean deleted; /* marked for deletion, or a draft */

    void *address; /* only the source's kind looks at this; it is freed with g_free() */
} WfSourceMessage;

typedef struct WfSource WfSource;

/* Finds the folders. Fails on a path that is no mailbox. Call wf_mail_init() first. */
WfSource *wf_source_open(const char *path, GError **error);
void wf_source_free(WfSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSource, wf_source_free)

/* A new array of WfSource, one for each path. */
GPtrArray *wf_sources_open(char **paths, GError **error);

/* Names the source from one run to the next. For files it is absolute, with links resolved. */
const char *wf_source_path(const WfSource *source);

/* WfSourceFolder, sorted by name and owned by the source. */
const GPtrArray *wf_source_folders(const WfSource *source);

/* The user's own folder with this name or with this path, or NULL. */
const WfSourceFolder *wf_source_find(const WfSource *source, const char *name);
const WfSourceFolder *wf_source_find_path(const WfSource *source, const char *path);

/* The first of the user's own folders that has the role, or NULL. */
const WfSourceFolder *wf_source_find_role(const WfSource *source, WfFolderRole role);

/* A new array of WfSourceMessage in a repeatable order, which are valid while the source is. A
 * folder that is foreign or unread lists as empty. */
GArray *wf_source_list(const WfSource *source, const WfSourceFolder *folder, GError **error);

/* From now on each folder is listed only once, and callers share that array and must not change it.
 * This is for a short job that only reads: no later change to the mail is seen. */
void wf_source_keep_lists(WfSource *source);

/* Says that a message will be read, which lets a slow source fetch many at once. Call it in the
 * order of the list, and before reading any. */
void wf_source_expect(const WfSource *source, const WfSourceMessage *message);

/* The message as it was delivered, up to WF_MESSAGE_MAX. It is not marked as read. These two are
 * safe in any thread, unlike the calls that follow them. */
GBytes *wf_source_read(const WfSource *source, const WfSourceMessage *message, GError **error);

/* Reads it and makes its digest, without pictures. An error says where the message lies. */
WfDigest *wf_source_digest(const WfSource *source, const WfSourceMessage *message, GError **error);

/* Fails if a server has gone away since the source was opened or refreshed. Whatever could not be
 * listed or read since then must not be taken to be missing or damaged. */
gboolean wf_source_check(const WfSource *source, GError **error);

/* Why the message must not be moved to that folder, as a clause for the user; NULL if it may. */
const char *wf_source_obstacle(const WfSource *source, const WfSourceMessage *message,
                               const WfSourceFolder *to);

typedef struct {
    const WfSourceMessage *message;
    const WfSourceFolder *to;
    const char *former_path; /* for a message that goes back, the path that it had there; or NULL */

    /* Afterwards one of these two is set, for the caller to free. A message that is no longer where
     * it was listed is WF_ERROR_NO_INPUT. */
    char *new_path;
    GError *error;
} WfSourceMove;

/* Moves messages with their flags. However it is interrupted, none is lost or replaced. */
void wf_source_move(WfSource *source, WfSourceMove *moves, guint count);

/* Creates the folder unless it is there, and subscribes to it if the mailbox keeps subscriptions.
 * `name` is from wf_folder_name_clean(). The source owns the result. */
const WfSourceFolder *wf_source_create(WfSource *source, const char *name, GError **error);

/* For a preview: fails, with the cause, if no folder at all can be created here. */
gboolean wf_source_check_create(const WfSource *source, GError **error);

/* Removes a folder only if it holds nothing, and returns whether it did. */
gboolean wf_source_remove_empty(WfSource *source, const WfSourceFolder *folder);

/* Adds a message to the folder, as unread. */
gboolean wf_source_append(WfSource *source, const WfSourceFolder *folder, GBytes *message,
                          GError **error);

/* For a source that stays open: finds the folders again, and forgets what it knew of their
 * messages. Every folder and list from before the call is then invalid, unless the call fails. */
gboolean wf_source_refresh(WfSource *source, GError **error);

typedef enum {
    WF_CHANGE_NONE = 0,
    WF_CHANGE_INBOX = 1 << 0, /* a message may have come to an inbox */
    WF_CHANGE_OTHER = 1 << 1, /* one may have left or been read, or another folder has changed */
} WfSourceChanges;

/* Waits until the mail changes, `stop_fd` becomes readable or the time is up, and sets `changes`.
 * A change since the last wait is reported at once, so none is missed while the caller is busy. It
 * may report a change where there is none, as the first wait does, and a server may tell only of
 * its inbox. After a failure, call wf_source_refresh(). */
gboolean wf_source_wait(WfSource *source, int stop_fd, guint milliseconds, WfSourceChanges *changes,
                        GError **error);

/* For procmail and maildrop, a new string: the path of an mbox file, or of a Maildir with a slash
 * at its end. NULL for any other folder. */
char *wf_source_delivery_path(const WfSource *source, const WfSourceFolder *folder);

/* Whether the bytes are an mbox of more than one message. */
gboolean wf_mbox_holds_several(GBytes *bytes);
