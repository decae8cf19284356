#include "learner/store/habits.h"

#include "learner/text/features.h"

guint64 wf_filing_key_of_sender(const char *address)
{
    return wf_hash_text(WF_FILING_KEY_SENDER, address);
}

void wf_correspondent_add(WfTxn *txn, guint64 sender_key, const char *address)
{
    guint64 key = GUINT64_TO_BE(sender_key);
    wf_txn_put(txn, WF_TABLE_CORRESPONDENTS, WF_SLICE(key), wf_slice_text(address));
}

gboolean wf_is_correspondent(WfTxn *txn, guint64 sender_key)
{
    guint64 key = GUINT64_TO_BE(sender_key);
    return wf_txn_get(txn, WF_TABLE_CORRESPONDENTS, WF_SLICE(key), NULL);
}

gint64 wf_lifted_at(WfTxn *txn, guint64 id)
{
    guint64 key = GUINT64_TO_BE(id);
    gint64 time = 0;
    WfSlice value;
    if (wf_txn_get(txn, WF_TABLE_LIFTED, WF_SLICE(key), &value))
        wf_txn_unpack(txn, value, &time, sizeof time);
    return time;
}

void wf_lifted_put(WfTxn *txn, guint64 id, gint64 time)
{
    guint64 key = GUINT64_TO_BE(id);
    wf_txn_put(txn, WF_TABLE_LIFTED, WF_SLICE(key), WF_SLICE(time));
}
