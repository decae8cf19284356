/* A digest as the store keeps it. */
#pragma once

#include "learner/digest.h"
#include "learner/store/folders.h"

/* The result is floating. */
GVariant *wf_digest_record_new(const WfDigest *digest);
WfDigest *wf_digest_record_read(const WfId *id, WfSlice value);

/* Whether the message is kept with an incomplete digest. It is quicker than getting the digest. */
gboolean wf_digest_is_incomplete(WfTxn *txn, const WfId *id);
