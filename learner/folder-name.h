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

/* What a folder is for. Mail is learned from ordinary folders and the inbox. */
typedef enum {
    WF_ROLE_ORDINARY,
    WF_ROLE_INBOX,
    WF_ROLE_ARCHIVE,
    WF_ROLE_SENT,
    WF_ROLE_DRAFTS, /* and templates */
    WF_ROLE_TRASH,
    WF_ROLE_JUNK,
    WF_ROLE_ALL,     /* Gmail's "All Mail", which shows archived mail among all the rest */
    WF_ROLE_VIRTUAL, /* it shows mail that lies elsewhere, as Gmail's "Starred" does */
    WF_ROLES,
} WfFolderRole;

/* The role that a name suggests. A folder below a special one shares its role, but not so below the
 * inbox. */
WfFolderRole wf_folder_role(const char *name);

/* For a name such as Invoices/Sent, which suggests sent mail only by one level below an ordinary
 * folder, the length of "Invoices/"; else 0. Only the other folders can tell whether it holds the
 * account's sent mail, so wf_folder_role() and wf_folder_is_unlearned() assume that it does. The
 * names of trash and junk get no such benefit of the doubt, since mail there is lost. */
gsize wf_folder_doubtful_level(const char *name);

/* Whether the name is that of a trash, junk, sent or virtual folder beyond doubt. No setting and no
 * choice of the user's sends mail there. */
gboolean wf_folder_is_never_filed_into(const char *name);

/* The role that IMAP's special-use flags (RFC 6154) give, with spaces between them, as in
 * "\HasNoChildren \Trash". WF_ROLE_ORDINARY if none of them gives one. */
WfFolderRole wf_folder_role_of_flags(const char *flags);

/* "ordinary", "inbox", "archive", "sent", "drafts", "trash", "junk", "all" or "virtual". */
const char *wf_folder_role_name(WfFolderRole role);

/* The name as it is stored: in NFC, each level trimmed, and "inbox" spelt INBOX. A name that no
 * folder can have is WF_ERROR_USAGE. */
char *wf_folder_name_clean(const char *typed, GError **error);

/* `name` comes from wf_folder_name_clean(). A doubtful level counts as an ordinary one. */
WfFolderKind wf_folder_kind(const WfSettings *settings, const char *name);

/* Whether the name alone is enough to keep a folder from being learned. */
gboolean wf_folder_is_unlearned(const WfSettings *settings, const char *name);

/* Whether the setting unlearned_folders covers it. */
gboolean wf_folder_is_excluded(const WfSettings *settings, const char *name);

/* Whether one level of a name is just a year or a month. */
gboolean wf_folder_level_is_date(const char *level);

/* The order in which folders are listed: the inbox, then by name. */
int wf_folder_name_compare(const char *a, const char *b);
