/* How far our own dealings with a kept message have got, so that none is done twice. A message that
 * the user has moved back, or whose filing they have undone, is thus never taken away again. */
#pragma once

#include "learner/digest.h"
#include "learner/store/store.h"

typedef enum {
    WF_HANDLED_ARRIVAL = 1 << 0,    /* it is no longer new mail for `watch` */
    WF_HANDLED_UNREAD = 1 << 1,     /* it has been seen unread in the inbox */
    WF_HANDLED_FILING = 1 << 2,     /* we have moved it, or decided not to once it was read */
    WF_HANDLED_SUMMARISED = 1 << 3, /* a summary has told of it */
} WfHandled;

typedef struct {
    guint64 done;      /* WfHandled */
    gint64 read_since; /* with WF_HANDLED_UNREAD, when it was next found read; else 0 */
} WfHandling;

/* All zero for a message that we have not dealt with. */
WfHandling wf_handling_get(WfTxn *txn, const WfId *id);
void wf_handling_put(WfTxn *txn, const WfId *id, WfHandling handling);
void wf_handling_mark(WfTxn *txn, const WfId *id, WfHandled done);

/* A summary that we wrote is a forgotten message which cannot be learned again, and is never filed.
 * It is known by its id and not by a header, so no sender can pass for one. */
gboolean wf_message_is_summary(WfTxn *txn, const WfId *id);
void wf_message_set_summary(WfTxn *txn, const WfId *id);
