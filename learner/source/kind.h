/* What a kind of source provides. files.c, doveadm-source.c and imap-source.c each fill in one of
 * these tables. */
#pragma once

#include "learner/source.h"

/* Each function does what its namesake in source.h does, and gets the `data` that was given to
 * wf_source_new(). None is called for a folder that is foreign or unread, and none that changes
 * mail for a folder that is read-only. */
typedef struct {
    /* Appends to `messages`. The caller sets each one's `folder`. */
    gboolean (*list)(void *data, const WfSourceFolder *folder, GArray *messages, GError **error);
    void (*expect)(void *data, const WfSourceMessage *message); /* may be NULL */
    GBytes *(*read)(void *data, const WfSourceMessage *message, GError **error);

    /* Only for obstacles that are particular to the kind. May be NULL. */
    const char *(*obstacle)(void *data, const WfSourceMessage *message, const WfSourceFolder *to);
    /* All the WfSourceMove in `moves` go from one folder to one other folder. */
    void (*move)(void *data, const WfSourceFolder *from, const WfSourceFolder *to,
                 const GPtrArray *moves);
    /* Returns a new folder, which the source takes. */
    WfSourceFolder *(*create)(void *data, const WfSource *source, const char *name, GError **error);
    gboolean (*remove_empty)(void *data, const WfSourceFolder *folder);
    gboolean (*append)(void *data, const WfSourceFolder *folder, GBytes *message, GError **error);

    /* Both are NULL for a kind that cannot be watched. `refresh` returns a new array from
     * wf_source_folders_new(). `wait` finds `changes` set to WF_CHANGE_NONE. */
    GPtrArray *(*refresh)(void *data, GError **error);
    gboolean (*wait)(void *data, const WfSource *source, int stop_fd, guint milliseconds,
                     WfSourceChanges *changes, GError **error);

    gboolean (*check)(void *data, GError **error);                    /* may be NULL */
    char *(*delivery_path)(void *data, const WfSourceFolder *folder); /* may be NULL */
    GDestroyNotify free;
} WfSourceKind;

/* Takes `folders`, which is from wf_source_folders_new(), and `data`. A folder whose role is still
 * WF_ROLE_ORDINARY gets the role that its name suggests. */
WfSource *wf_source_new(const char *path, GPtrArray *folders, const WfSourceKind *kind, void *data);
GPtrArray *wf_source_folders_new(void);
WfSourceFolder *wf_source_folder_new(const char *name, const char *path);

/* A new, empty array of WfSourceMessage, which frees their paths and addresses. */
GArray *wf_source_messages_new(void);

/* Sets the message's key from a text that is unique to the stored copy. */
void wf_source_set_key(WfSourceMessage *message, const char *text);
