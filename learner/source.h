/* A user's mail where it lies: a Maildir tree, an mbox file or a directory of mbox files. Nothing
 * here ever writes to it. */
#pragma once

#include "learner/folder-name.h"

typedef struct {
    /* Equal keys mean the same stored copy, so one that is known need not be read again. In a
     * Maildir it outlasts a change of flags, a move by rename(2) and a folder's renaming. */
    guint8 key[16];
    char *path;
    gint64 offset, length; /* within an mbox; length is -1 for a file of its own */
    gint64 modified;       /* the file's time, or that of the mbox "From " line */
    gboolean seen;         /* the user has read it */
    gboolean deleted;      /* marked for deletion, or a draft */
} WfSourceMessage;

typedef struct {
    char *name; /* UTF-8 in NFC with "/" between levels; the inbox is "INBOX" */
    char *path;
    WfFolderRole role;     /* from the server's special-use flags, else from the name */
    gboolean unsubscribed; /* the mailbox keeps subscriptions, and this folder has none */
    gboolean shared;       /* other users can read it */
    gboolean foreign;      /* outside the personal namespace: a link to someone else's, say */
} WfSourceFolder;

typedef struct WfSource WfSource;

/* Finds the folders but reads no mail. Fails on a path that is no mailbox. */
WfSource *wf_source_open(const char *path, GError **error);
void wf_source_free(WfSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSource, wf_source_free)

/* A new array of WfSource, one for each path. */
GPtrArray *wf_sources_open(char **paths, GError **error);

/* For mail that lies elsewhere than in files of ours to read. Each does what its namesake below
 * does. */
typedef struct {
    gboolean (*list)(void *data, const WfSourceFolder *folder, GArray *messages, GError **error);
    void (*expect)(void *data, const WfSourceMessage *message);
    GBytes *(*read)(void *data, const WfSourceMessage *message, GError **error);
    GDestroyNotify free;
} WfSourceKind;

/* It takes `folders`, which is from wf_source_folders_new(), and `data`. */
WfSource *wf_source_new(const char *path, GPtrArray *folders, const WfSourceKind *kind, void *data);
GPtrArray *wf_source_folders_new(void);

/* Absolute, with links resolved: it names the source from one import to the next. */
const char *wf_source_path(const WfSource *source);

/* WfSourceFolder, sorted by name and owned by the source. */
const GPtrArray *wf_source_folders(const WfSource *source);

/* A new array of WfSourceMessage, which frees their paths, in a repeatable order. Listing a Maildir
 * opens no message. A foreign folder lists as empty. Call wf_mail_init first. */
GArray *wf_source_list(const WfSource *source, const WfSourceFolder *folder, GError **error);

/* Says that a message will be read, which lets a slow source fetch many at once. Call it in the
 * order of the list, and before reading any. */
void wf_source_expect(const WfSource *source, const WfSourceMessage *message);

/* The message as it was delivered, up to WF_MESSAGE_MAX. Safe in any thread. */
GBytes *wf_source_read(const WfSource *source, const WfSourceMessage *message, GError **error);

/* Whether the bytes are an mbox of more than one message. */
gboolean wf_mbox_holds_several(GBytes *bytes);
