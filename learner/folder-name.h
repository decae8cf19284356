/* Folders' names: UTF-8 with "/" between levels, and what a name says of the folder's use. */
#pragma once

#include "learner/settings.h"

#define WF_INBOX "INBOX"
#define WF_FOLDER_NAME_MAX 400 /* bytes */

typedef enum {
    WF_FOLDER_ORDINARY,
    WF_FOLDER_INBOX,
    WF_FOLDER_UNLEARNED, /* Trash, Sent, Archive and the like, and all below them */
    WF_FOLDER_DATED,     /* one of its levels is just a year or a month */
    WF_FOLDER_WORKFLOW,  /* one of its levels is "To do", "Done" or the like */
} WfFolderKind;

/* The name as it is stored: in NFC, each level trimmed, and "inbox" spelt INBOX. A name that no
 * folder can have is WF_ERROR_USAGE. */
char *wf_folder_name_clean(const char *typed, GError **error);

/* `name` comes from wf_folder_name_clean(). */
WfFolderKind wf_folder_kind(const WfSettings *settings, const char *name);

/* Whether that is WF_FOLDER_UNLEARNED, which is quicker to tell. */
gboolean wf_folder_is_unlearned(const WfSettings *settings, const char *name);

/* The order in which folders are listed: the inbox, then by name. */
int wf_folder_name_compare(const char *a, const char *b);
