/* A digest as the store keeps it. */
#pragma once

#include "learner/digest.h"
#include "learner/store/folders.h"

/* The result is floating. */
GVariant *wf_digest_record_new(const WfDigest *digest);
WfDigest *wf_digest_record_read(const WfId *id, WfSlice value);

/* Whether an import should read a kept message again: its digest is incomplete, or lacks a document
 * that the decoder may now be able to read. It is quicker than getting the digest. */
gboolean wf_digest_wants_reading(WfTxn *txn, const WfId *id);
