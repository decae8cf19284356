/* What the decoder found in the pictures of a kept message, so that lists, explanations and dry
 * runs count them as delivery did. It is not dumped, since an import finds it again. */
#pragma once

#include "learner/digest.h"
#include "learner/store/store.h"

/* Records the outcome, id and descriptor of each of the digest's pictures. A message without
 * pictures gets an empty record, which says that it need not be read for them. */
void wf_descriptions_put(WfTxn *txn, const WfDigest *digest);

/* For a kept message whose pictures were examined outside an import. Unless the message has a
 * record already, or they were not examined, records them without their ids. */
void wf_descriptions_put_early(WfTxn *txn, const WfDigest *digest);

/* Whether there is a record, other than an early one. If so, the pool has had the pictures. */
gboolean wf_descriptions_are_collected(WfTxn *txn, const WfId *message);

/* Gives the digest's pictures what was recorded of them, if anything was. */
void wf_descriptions_load(WfTxn *txn, WfDigest *digest);

/* For a digest that replaces the stored one: drops a record that was of other pictures. */
void wf_descriptions_drop_if_stale(WfTxn *txn, const WfDigest *digest);

void wf_descriptions_delete(WfTxn *txn, const WfId *message);
