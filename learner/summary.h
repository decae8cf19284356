/* The summary of mail that we have filed and the user has not read, as of the last import. */
#pragma once

#include "learner/mailbox.h"
#include "learner/source.h"

/* A summary lists about so many messages, shared out among its folders, and counts the rest. */
#define WF_SUMMARY_LISTED_MOST 60U

typedef struct {
    char *id; /* in full, so that a link goes on working */
    char *short_id;
    gint64 arrived;
    char *from, *from_name, *subject;
    char *reason; /* as it was then; empty where the site leaves that header out */
} WfSummaryMessage;

typedef struct {
    char *name;
    guint count;
    GArray *messages; /* WfSummaryMessage: the newest of them, newest first */
} WfSummaryFolder;

typedef struct {
    GArray *folders; /* WfSummaryFolder, by name */
    guint count;
    guint earlier; /* apart from those: still unread, but told of in an earlier summary */
    gboolean weekly;
} WfSummary;

/* All such mail, whether or not a summary has told of it. */
WfSummary *wf_summary(WfMailbox *mailbox, GError **error);
void wf_summary_free(WfSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WfSummary, wf_summary_free)

/* Returns a whole message, which must differ from every other, as by its Message-ID. */
typedef GBytes *(*WfSummaryWriter)(const WfSummary *summary, const WfMailbox *mailbox,
                                   const WfSettings *settings);

/* Call it right after an import of the source. The first call of each day or week appends a summary
 * to the inbox, if filing is on and there is mail that no summary has told of. `count` receives the
 * number of such messages, or 0 if nothing was appended. After a failure that may pass, the next
 * call tries again. */
gboolean wf_summary_deliver(WfMailbox *mailbox, WfSource *source, WfSummaryWriter write,
                            guint *count, GError **error);
