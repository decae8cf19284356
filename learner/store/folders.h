/* A mailbox's folders. Everything else names a folder by its id, so a rename touches one record. */
#pragma once

#include "learner/folder-name.h"
#include "learner/store/store.h"

#define WF_DAY_SECONDS ((gint64)24 * 60 * 60)

/* Whether a time can only have come from a wrong clock, then or now. Both are in seconds. */
static inline gboolean wf_time_is_future(gint64 time, gint64 now)
{
    return time > now + WF_DAY_SECONDS;
}

#define WF_INBOX_ID 0U
#define WF_NO_FOLDER G_MAXUINT32

/* This is far more folders than anyone keeps by hand. It also bounds the arrays of scores, which
 * are indexed by folder id. */
#define WF_FOLDERS_MAX 20000U

typedef enum {
    WF_CHOICE_NONE,
    WF_CHOICE_ON,
    WF_CHOICE_OFF,
} WfChoice;

/* Why mail is not filed into a folder. */
typedef enum {
    WF_HOLD_NONE,
    WF_HOLD_DATED,
    WF_HOLD_WORKFLOW,
    WF_HOLD_SHARED,
    WF_HOLD_UNSUBSCRIBED,
    WF_HOLD_ARCHIVE,
    WF_HOLD_SENT,
    /* These are worked out from a folder's other fields, and are never stored as its `hold`. */
    WF_HOLD_IDLE,
    WF_HOLD_OFF,
    WF_HOLD_DELETED,
    WF_HOLD_SPECIAL,
} WfHold;

#define WF_HOLD_LAST_STORED WF_HOLD_SENT

typedef struct {
    guint32 id;
    char *name;
    WfChoice choice; /* whether the user wants mail filed there */
    gint64 newest;   /* when its newest message arrived */
    guint64 source;  /* where `import` last saw it; 0 if only the user has named it */
    WfHold hold;     /* holds until the user chooses otherwise */
    gboolean deleted;
} WfFolder;

/* All the folders, in memory. INBOX is always among them. */
typedef struct WfFolders WfFolders;

WfFolders *wf_folders_load(WfTxn *txn);
void wf_folders_free(WfFolders *folders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfFolders, wf_folders_free)

/* Writes those that have changed. */
void wf_folders_save(const WfFolders *folders, WfTxn *txn);

/* One more than the highest id. Not every id below it is in use. */
guint32 wf_folders_limit(const WfFolders *folders);

/* Each gives NULL for none. */
WfFolder *wf_folders_get(const WfFolders *folders, guint32 id);
WfFolder *wf_folders_find(const WfFolders *folders, const char *name);
const char *wf_folders_name(const WfFolders *folders, guint32 id);

/* Finds the folder or makes it. Fails only past WF_FOLDERS_MAX. */
WfFolder *wf_folders_ensure(WfFolders *folders, const char *name, GError **error);

/* No other folder may have `name`. */
void wf_folders_rename(WfFolders *folders, WfFolder *folder, const char *name);

/* When the mailbox's newest message arrived. A time in the future is passed over, or one import
 * under a fast clock would make every other folder look idle. */
gint64 wf_folders_newest(const WfFolders *folders);

/* Undoes what the user did to a folder's record, but keeps what `import` has found since. If the
 * user had created the folder and `may_be_used` is set, it is marked as deleted and not removed,
 * because other records may now refer to its id. */
void wf_folder_put_back(WfTxn *txn, WfSlice key, const WfSlice *before, gboolean may_be_used);

/* The role that an import found a special folder to have. Its name may not tell, and such a folder
 * has no WfFolder. Any other name gives WF_ROLE_ORDINARY. */
WfFolderRole wf_folder_role_get(WfTxn *txn, const char *name);
void wf_folder_role_put(WfTxn *txn, const char *name, WfFolderRole role);
