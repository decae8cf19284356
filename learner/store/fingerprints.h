/* What stays of a deleted message once its text is gone, so that it goes on teaching: the hashes of
 * its features, in no order, and of its sender, list and thread. */
#pragma once

#include "learner/store/examples.h"
#include "learner/text/features.h"

typedef struct {
    WfFilingKeys filing_keys;
    guint32 traits;   /* WfTraits */
    GArray *features; /* WfFeature, without spans */
} WfFingerprint;

void wf_fingerprint_clear(WfFingerprint *fingerprint);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WfFingerprint, wf_fingerprint_clear)

/* FALSE for a message that has none. */
gboolean wf_fingerprint_get(WfTxn *txn, const WfId *id, WfFingerprint *fingerprint);

/* Sorts the features by key, which loses the order of the words. Storing or deleting the message's
 * digest removes its fingerprint, so this comes after that. */
void wf_fingerprint_put(WfTxn *txn, const WfId *id, WfFingerprint *fingerprint);
