#include "learner/store/migrate.h"

#include "learner/store/private.h"

#define FORMAT_KEY "format"

/* Format 2 adds tables, and fields that a record of format 1 is read as lacking. Nothing has to be
 * rewritten for those. The new number keeps release 0.1 from opening the store, since it would
 * drop what it does not know. A change that does have to rewrite records adds its step here. */
static void migrate_from(WfTxn *txn, G_GNUC_UNUSED guint32 format)
{
    guint32 current = WF_STORE_FORMAT;
    wf_txn_put(txn, WF_TABLE_META, wf_slice_text(FORMAT_KEY), WF_SLICE(current));
}

gboolean wf_migrate(WfTxn *txn)
{
    WfSlice value;
    guint32 format;
    if (!wf_txn_get(txn, WF_TABLE_META, wf_slice_text(FORMAT_KEY), &value) ||
        !wf_txn_unpack(txn, value, &format, sizeof format) || format >= WF_STORE_FORMAT)
        return FALSE;
    migrate_from(txn, format);
    return TRUE;
}

void wf_txn_swap_changes(WfTxn *from, WfTxn *to)
{
    WfTxn was = *to;
    to->pending = from->pending;
    memcpy(to->cleared, from->cleared, sizeof to->cleared);
    from->pending = was.pending;
    memcpy(from->cleared, was.cleared, sizeof from->cleared);
}
