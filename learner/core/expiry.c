#include "learner/core/expiry.h"

#include "learner/core/scoring.h"
#include "learner/core/training.h"
#include "learner/store/fingerprints.h"

#include <math.h>

/* A hash of a word can be found by trying words. So a feature that no other example has, as a name
 * or a password would be, is not kept. It taught nothing about other mail, and only took up a part
 * of the vector's length. One made-up feature takes that part for all of them. */
static GArray *without_unique(WfSnapshot *snapshot, const WfId *id, const GArray *features)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(WfFeature));
    WfFeature rest = {.key = wf_feature_key(WF_FEATURE_WORD, wf_hash(0, id, sizeof *id))};
    for (guint i = 0; i < features->len; i++) {
        WfFeature feature = g_array_index(features, WfFeature, i);
        if (wf_weights_row(snapshot->model->weights, snapshot->txn, feature.key)->examples > 1)
            g_array_append_val(kept, feature);
        else
            rest.strength = hypotf(rest.strength, feature.strength);
    }
    if (rest.strength > 0)
        g_array_append_val(kept, rest);
    return kept;
}

void wf_expire(WfSnapshot *snapshot, WfExample *example)
{
    g_autoptr(WfDigest) digest = wf_digest_get(snapshot->txn, &example->id);
    wf_example_expire(snapshot->txn, example);
    if (!digest || !wf_example_is_learnable(snapshot, example))
        return;
    g_autoptr(WfDocument) document = wf_document_new(digest, snapshot->language);
    WfScoringInput input = wf_scoring_input(wf_snapshot_user_rules(snapshot), document);
    g_auto(WfFingerprint) fingerprint = {input.filing_keys, input.traits,
                                         without_unique(snapshot, &example->id, input.features)};
    wf_fingerprint_put(snapshot->txn, &example->id, &fingerprint);
    wf_scoring_input_clear(&input);
}
