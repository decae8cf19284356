#include "learner/store/handling.h"

/* The record in WF_TABLE_FORGOTTEN, where that of any other message is empty. */
#define SUMMARY "summary"

WfHandling wf_handling_get(WfTxn *txn, const WfId *id)
{
    WfHandling handling = {0};
    WfSlice value;
    if (wf_txn_get(txn, WF_TABLE_HANDLING, WF_SLICE(*id), &value))
        wf_txn_unpack(txn, value, &handling, sizeof handling);
    handling.read_since = wf_time_clamp(handling.read_since);
    return handling;
}

void wf_handling_put(WfTxn *txn, const WfId *id, WfHandling handling)
{
    wf_txn_put(txn, WF_TABLE_HANDLING, WF_SLICE(*id), WF_SLICE(handling));
}

void wf_handling_mark(WfTxn *txn, const WfId *id, WfHandled done)
{
    WfHandling handling = wf_handling_get(txn, id);
    handling.done |= done;
    wf_handling_put(txn, id, handling);
}

gboolean wf_message_is_summary(WfTxn *txn, const WfId *id)
{
    WfSlice value;
    return wf_txn_get(txn, WF_TABLE_FORGOTTEN, WF_SLICE(*id), &value) && value.size > 0;
}

void wf_message_set_summary(WfTxn *txn, const WfId *id)
{
    wf_txn_put(txn, WF_TABLE_FORGOTTEN, WF_SLICE(*id), wf_slice_text(SUMMARY));
}
