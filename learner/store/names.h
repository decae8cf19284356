/* The names by which people ask for a kept message: its Message-ID, or the start of its id. */
#pragma once

#include "learner/digest.h"
#include "learner/store/store.h"

/* Fewer hexadecimal digits than this are more likely a typing error than an id. */
#define WF_ID_DIGITS_LEAST 4

/* Call these whenever a digest is stored or removed. */
void wf_names_add(WfTxn *txn, const WfDigest *digest);
void wf_names_remove(WfTxn *txn, const WfDigest *digest);

/* Each gives a new array of at most `most` WfId. A Message-ID comes without its angle brackets. */
GArray *wf_names_by_message_id(WfTxn *txn, const char *message_id, guint most);
GArray *wf_names_by_digits(WfTxn *txn, const char *digits, guint most);

/* A new string: enough of the id to tell this message from every other. */
char *wf_names_short_id(WfTxn *txn, const WfId *id);
