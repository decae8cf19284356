/* What became of the latest mail, and why, so that the user need never wonder where a message
 * went. */
#pragma once

#include "learner/digest.h"
#include "learner/mailbox.h"

/* Mail that was delivered without a verdict has to be judged now. One list judges at most this many
 * such messages. */
#define WF_RECENT_JUDGED_MOST 1000U

typedef enum {
    WF_RECENT_FILED, /* the verdict names a folder */
    WF_RECENT_ALL,
    WF_RECENT_UNSURE,   /* it stayed in the inbox for want of confidence */
    WF_RECENT_MISFILED, /* the verdict names a folder, and the user chose another */
} WfRecentFilter;

/* Where a verdict comes from. */
typedef enum {
    WF_ACT_FILED,      /* delivery, with filing on */
    WF_ACT_SUGGESTED,  /* delivery, with filing off */
    WF_ACT_LEFT,       /* delivery, which left it in the inbox */
    WF_ACT_WOULD,      /* it came with none, and is unsorted: what classify says now */
    WF_ACT_WOULD_HAVE, /* it came with none, and is learned: judged as if it were not */
} WfAct;

/* What the user has made of a verdict. */
typedef enum {
    WF_STANDING_UNSORTED,  /* nothing yet */
    WF_STANDING_UNTOUCHED, /* left it where we filed it, which confirms nothing */
    WF_STANDING_AGREED,    /* put or kept it there */
    WF_STANDING_DIFFERED,
} WfStanding;

/* How we know where a message belongs. */
typedef enum {
    WF_SHOWN_BY_FINDING, /* it was found there, whoever put it there */
    WF_SHOWN_BY_MOVING,
    WF_SHOWN_BY_SAYING, /* which moves nothing */
} WfShownBy;

/* Where the last import left a message. */
typedef enum {
    WF_PRESENCE_UNKNOWN, /* no import has seen it */
    WF_PRESENCE_IN_FOLDER,
    WF_PRESENCE_ARCHIVED,
    WF_PRESENCE_GONE,
    /* An import takes these for gone. Only a search finds them (discarded.h). */
    WF_PRESENCE_IN_JUNK,
    WF_PRESENCE_IN_TRASH,
    WF_PRESENCE_MARKED_DELETED,
} WfPresence;

typedef struct {
    char *id; /* short, but enough for wf_lookup() */
    gint64 arrived;
    char *from, *from_name, *subject;

    WfAct act;
    char *folder; /* NULL: the inbox */
    double confidence;
    char *reason; /* NULL where the site leaves that header out */

    WfStanding standing;
    char *belongs;    /* with AGREED and DIFFERED */
    gboolean by_hand; /* they moved it there or said so; it was not just found there */
    WfShownBy shown_by;

    WfPresence presence;
    char *lies_in;            /* the folder that holds it, if one is known */
    gboolean found_by_search; /* it lies where no import looks (discarded.h) */
    gboolean reached_folder;  /* with WF_ACT_FILED: it is known to have got to `folder` */
    gboolean folder_missing;  /* likewise: the mailbox has no such folder */
} WfRecentMessage;

typedef struct {
    WfRecentFilter filter;
    const char *search; /* words that must all be in the sender, subject or text; may be NULL */
    guint count;
} WfRecentQuery;

typedef struct {
    GPtrArray *messages; /* WfRecentMessage, newest first */
    gboolean cut_short;  /* by WF_RECENT_JUDGED_MOST */
} WfRecent;

WfRecent *wf_recent(WfMailbox *mailbox, const WfRecentQuery *query, GError **error);

/* A list of just this message, which is empty if it is not kept. */
WfRecent *wf_recent_one(WfMailbox *mailbox, const WfId *id, GError **error);

void wf_recent_free(WfRecent *recent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfRecent, wf_recent_free)

/* One word each, for programs. */
const char *wf_act_name(WfAct act);
const char *wf_standing_name(WfStanding standing);
