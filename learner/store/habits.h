/* What the user has given that bears on habits: whom they write to, and what they have lifted. */
#pragma once

#include "learner/store/store.h"

/* The same as the WF_FILING_KEY_SENDER of mail from that address. */
guint64 wf_filing_key_of_sender(const char *address);

/* An address that the user has sent mail to. `sender_key` is its filing key as a sender. */
void wf_correspondent_add(WfTxn *txn, guint64 sender_key, const char *address);
gboolean wf_is_correspondent(WfTxn *txn, guint64 sender_key);

/* When the user lifted the habit or block of this id, in microseconds; 0 if they never did. */
gint64 wf_lifted_at(WfTxn *txn, guint64 id);
void wf_lifted_put(WfTxn *txn, guint64 id, gint64 time);
